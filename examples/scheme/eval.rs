//! The evaluator. It can collect at every step, so what it needs after a recursive call is in a root.

use crate::{
    Error, MAX_DEPTH,
    builtins::Builtin,
    scope::Scope,
    value::{Closure, Rooted, Value, exactly, wrong_count},
};
use tenure::{Gc, Mutator, Root};

pub type RootedScope = Root<Gc<'static, Scope<'static>>>;

// ANCHOR: finish
/// A value, or a form in tail position that is still to be evaluated.
pub enum Step {
    Done(Rooted),
    Tail(Rooted, RootedScope),
}

/// Tail calls go round this loop, so they take no stack, and the scopes that they leave are freed.
pub fn finish(mc: &mut Mutator, mut step: Step, depth: usize) -> Result<Rooted, Error> {
    if depth > MAX_DEPTH {
        return Err(format!("calls are nested more than {MAX_DEPTH} deep").into());
    }
    loop {
        mc.safepoint();
        match step {
            Step::Done(value) => return Ok(value),
            Step::Tail(form, scope) => step = begin(mc, form, scope, depth + 1)?,
        }
    }
}

fn eval(mc: &mut Mutator, form: Rooted, scope: &RootedScope, depth: usize) -> Result<Rooted, Error> {
    finish(mc, Step::Tail(form, scope.duplicate(mc)), depth)
}
// ANCHOR_END: finish

fn begin(mc: &mut Mutator, form: Rooted, scope: RootedScope, depth: usize) -> Result<Step, Error> {
    let (head, rest) = match form.get(mc) {
        Value::Pair(pair) => *pair,
        Value::Symbol(name) => return Ok(Step::Done(mc.root(scope.get(mc).get(name)?))),
        _ => return Ok(Step::Done(form)),
    };
    let keyword = if let Value::Symbol(name) = head { Gc::as_ref(name) } else { "" };
    match keyword {
        "quote" => Ok(Step::Done(mc.root(exactly::<1>(&rest.items()?)?[0]))),
        "lambda" => Ok(Step::Done(mc.root(closure(mc, rest, scope.get(mc))?))),
        "begin" => sequence(mc, mc.root(rest), scope, depth),
        // ANCHOR: if
        "if" => {
            let [test, then, otherwise] = exactly(&rest.items()?)?;
            let (then, otherwise) = (mc.root(then), mc.root(otherwise));
            let test = eval(mc, mc.root(test), &scope, depth)?;
            Ok(Step::Tail(if test.get(mc).is_true() { then } else { otherwise }, scope))
        }
        // ANCHOR_END: if
        "define" if matches!(rest.pair()?.0, Value::Pair(_)) => {
            let (signature, body) = rest.pair()?;
            let (name, parameters) = signature.pair()?;
            let function = closure(mc, Value::Pair(mc.try_alloc((parameters, body))?), scope.get(mc))?;
            scope.get(mc).define(mc, name.symbol()?, function)?;
            Ok(Step::Done(mc.root(name)))
        }
        "define" | "set!" => {
            let [name, form] = exactly(&rest.items()?)?;
            let (name, is_new) = (mc.root(name), keyword == "define");
            let value = eval(mc, mc.root(form), &scope, depth)?.get(mc);
            let (scope, symbol) = (scope.get(mc), name.get(mc).symbol()?);
            if is_new { scope.define(mc, symbol, value) } else { scope.set(mc, symbol, value) }?;
            Ok(Step::Done(name))
        }
        // ANCHOR: call
        _ => {
            let mut values = mc.root(form.get(mc).items()?);
            for index in 0..values.get_ref(mc).len() {
                let value = eval(mc, mc.root(values.get_ref(mc)[index]), &scope, depth)?;
                values.get_mut(mc)[index] = value.get(mc);
            }
            apply(mc, values, depth)
        } // ANCHOR_END: call
    }
}

/// Calls the first of `values` with the others.
pub fn apply(mc: &mut Mutator, values: Root<Vec<Value<'static>>>, depth: usize) -> Result<Step, Error> {
    let values = values.into_inner(mc);
    let (&function, arguments) = values.split_first().expect("a call has a function");
    match function {
        Value::Builtin(Builtin::Plain(function)) => Ok(Step::Done(mc.root(function(mc, arguments)?))),
        Value::Builtin(Builtin::Collecting(function)) => {
            function(mc, mc.root(arguments.to_vec()), depth).map(Step::Done)
        }
        Value::Closure(closure) if closure.parameters.len() == arguments.len() => {
            let scope = Scope::new(mc, Some(closure.scope))?;
            for (&name, &value) in closure.parameters.iter().zip(arguments) {
                scope.define(mc, name, value)?;
            }
            sequence(mc, mc.root(closure.body), mc.root(scope), depth)
        }
        Value::Closure(closure) => Err(wrong_count(closure.parameters.len(), arguments.len())),
        other => Err(other.is_not("a procedure")),
    }
}

/// Evaluates a list of forms, apart from the last, which is in tail position.
pub fn sequence(mc: &mut Mutator, mut forms: Rooted, scope: RootedScope, depth: usize) -> Result<Step, Error> {
    while let Value::Pair(pair) = forms.get(mc) {
        let (form, rest) = *pair;
        if let Value::Nil = rest {
            return Ok(Step::Tail(mc.root(form), scope));
        }
        forms.set(mc, rest);
        eval(mc, mc.root(form), &scope, depth)?;
    }
    Ok(Step::Done(forms))
}

/// `definition` is the parameters, followed by the body.
fn closure<'gc>(mc: &'gc Mutator, definition: Value<'gc>, scope: Gc<'gc, Scope<'gc>>) -> Result<Value<'gc>, Error> {
    let (parameters, body) = definition.pair()?;
    let names = parameters.items()?.into_iter().map(Value::symbol).collect::<Result<Vec<_>, _>>()?;
    Ok(Value::Closure(mc.try_alloc(Closure { parameters: mc.try_alloc_slice(names)?, body, scope })?))
}
