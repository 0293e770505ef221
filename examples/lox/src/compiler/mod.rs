//! Compiles source to bytecode in one pass, with no syntax tree.
//!
//! The compiler holds a `&Mutator`, which can allocate but cannot collect. So the strings and
//! functions that it makes sit in ordinary `Vec`s, unrooted, until the script is complete.

mod declaration;
mod emitter;
mod expression;
mod parser;
mod scope;
mod statement;
mod variable;

use tenure::{Gc, Mutator, OutOfMemory};

use crate::bytecode::{Names, Op};
use crate::error::CompileErrors;
use crate::object::{Function, Strings, Value, Word};
use crate::scanner::TokenKind;
use emitter::{Emitter, Label, PendingJump};
use parser::Parser;
use scope::Scopes;

/// How deep expressions, statements and functions may nest. The compiler recurses on them, and
/// this keeps it well within a thread's stack.
const MAX_NESTING: usize = 256;

/// Why there is no script.
pub enum Failure {
    Invalid(CompileErrors),
    OutOfMemory(OutOfMemory),
}

/// Compiles a script to a function of no arguments, and adds the names in it to `names`.
pub fn compile<'gc>(
    mc: &'gc Mutator,
    names: &mut Names,
    strings: &Strings<'gc>,
    source: &str,
) -> Result<Gc<'gc, Function<'gc>>, Failure> {
    // A string literal that spans lines must not depend on how the file was saved.
    let source = source.replace("\r\n", "\n").replace('\r', "\n");
    let mut compiler = Compiler {
        mc,
        names,
        strings,
        parser: Parser::new(&source),
        function: OpenFunction::new(FunctionKind::Script),
        enclosing: Vec::new(),
        class: ClassContext::None,
        nesting: 0,
        out_of_memory: None,
    };
    while !compiler.parser.eat(TokenKind::End) {
        compiler.declaration();
    }
    compiler.emit_default_return();
    if let Some(cause) = compiler.out_of_memory {
        return Err(Failure::OutOfMemory(cause));
    }
    compiler.parser.finish().map_err(Failure::Invalid)?;
    compiler.function.finish(mc, strings, None).map_err(Failure::OutOfMemory)
}

struct Compiler<'src, 'gc> {
    mc: &'gc Mutator,
    names: &'src mut Names,
    strings: &'src Strings<'gc>,
    parser: Parser<'src>,
    /// The innermost function, which receives the code.
    function: OpenFunction<'src, 'gc>,
    /// The functions around it, outermost first.
    enclosing: Vec<OpenFunction<'src, 'gc>>,
    class: ClassContext,
    nesting: usize,
    out_of_memory: Option<OutOfMemory>,
}

/// The innermost class around the code, which decides whether `this` and `super` mean anything.
#[derive(Clone, Copy, PartialEq)]
enum ClassContext {
    None,
    Base,
    Derived,
}

#[derive(Clone, Copy, PartialEq)]
enum FunctionKind {
    Script,
    Function,
    Method,
    Initializer,
}

/// A function whose end the compiler has not reached.
struct OpenFunction<'src, 'gc> {
    kind: FunctionKind,
    arity: u8,
    code: Emitter,
    scopes: Scopes<'src>,
    constants: Vec<Word<'gc>>,
    nested: Vec<Gc<'gc, Function<'gc>>>,
}

impl<'gc> OpenFunction<'_, 'gc> {
    fn new(kind: FunctionKind) -> Self {
        let slot_zero = match kind {
            FunctionKind::Method | FunctionKind::Initializer => "this",
            FunctionKind::Script | FunctionKind::Function => "",
        };
        Self {
            kind,
            arity: 0,
            code: Emitter::default(),
            scopes: Scopes::new(slot_zero),
            constants: Vec::new(),
            nested: Vec::new(),
        }
    }

    fn finish(
        self,
        mc: &'gc Mutator,
        strings: &Strings<'gc>,
        name: Option<&str>,
    ) -> Result<Gc<'gc, Function<'gc>>, OutOfMemory> {
        mc.try_alloc(Function {
            name: name.map(|name| strings.intern(mc, name)).transpose()?,
            arity: self.arity,
            frame_size: 1 + usize::from(self.arity) + self.code.stack_needed(),
            code: Gc::thin(mc.try_alloc_slice(self.code.ops())?),
            lines: Gc::thin(mc.try_alloc_slice(self.code.lines())?),
            constants: Gc::thin(mc.try_alloc_slice(self.constants)?),
            nested: Gc::thin(mc.try_alloc_slice(self.nested)?),
            captures: Gc::thin(mc.try_alloc_slice(self.scopes.into_captures())?),
        })
    }
}

impl<'gc> Compiler<'_, 'gc> {
    /// Every cycle of calls in the compiler passes through here.
    fn nested(&mut self, compile: impl FnOnce(&mut Self)) {
        if self.nesting == MAX_NESTING {
            return self.parser.give_up("Too much nesting.");
        }
        self.nesting += 1;
        compile(self);
        self.nesting -= 1;
    }

    /// The new object. If there was no room for it, compiling ends here.
    fn allocated<T>(&mut self, result: Result<T, OutOfMemory>) -> Option<T> {
        let keep_and_stop = |cause| {
            self.out_of_memory = Some(cause);
            self.parser.stop();
        };
        result.map_err(keep_and_stop).ok()
    }

    fn emit(&mut self, op: Op) {
        self.function.code.emit(op, self.parser.previous.line);
    }

    fn emit_constant(&mut self, value: Value<'gc>) {
        let index = u8::try_from(self.function.constants.len()).unwrap_or_else(|_| {
            self.parser.error("Too many constants in one chunk.");
            0
        });
        self.function.constants.push(value.pack());
        self.emit(Op::Constant(index));
    }

    fn emit_string(&mut self, text: &str) {
        let string = self.strings.intern(self.mc, text);
        if let Some(string) = self.allocated(string) {
            self.emit_constant(Value::String(string));
        }
    }

    fn emit_default_return(&mut self) {
        self.emit(match self.function.kind {
            FunctionKind::Initializer => Op::GetLocal(0),
            _ => Op::Nil,
        });
        self.emit(Op::Return);
    }

    fn emit_jump(&mut self, jump: fn(u16) -> Op) -> PendingJump {
        self.function.code.emit_jump(jump, self.parser.previous.line)
    }

    /// Makes `jump` lead to the next instruction.
    fn land(&mut self, jump: PendingJump) {
        let landed = self.function.code.land(jump);
        self.parser.check(landed);
    }

    fn emit_jump_back(&mut self, target: Label) {
        let emitted = self.function.code.emit_jump_back(target, self.parser.previous.line);
        self.parser.check(emitted);
    }
}
