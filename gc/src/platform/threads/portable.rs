//! Targets on which the collector starts no threads.

pub(crate) fn start(_stack_bytes: usize, _body: fn()) -> bool {
    false
}
