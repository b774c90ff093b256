//! What can be told of a conversion's formula without a source.

use std::ops::RangeInclusive;

use crate::{
    formula::{Fault, Function, Node, Outcome, Syntax, Word, did_you_mean, fold, parse, same_text},
    model::{Conversion, Json},
};

const MANY: usize = usize::MAX;

/// The calls that are not a [`Function`] of plain values.
const FORMS: [(&str, RangeInclusive<usize>); 23] = [
    ("if(test, then, else)", 2..=3),
    ("let(name, value, formula)", 3..=3),
    ("lookup(table, key, default)", 2..=3),
    ("sum(list, value, filter, default)", 1..=4),
    ("count(list, test, filter, default)", 1..=4),
    ("min(list, value, filter, default)", 1..=MANY),
    ("max(list, value, filter, default)", 1..=MANY),
    ("any(list, test, filter, default)", 1..=4),
    ("all(list, test, filter, default)", 1..=4),
    ("first(list, test, value, default)", 1..=4),
    ("join(list, value, separator, filter)", 1..=4),
    ("each(list, value, filter)", 2..=3),
    ("list(a, b, ...)", 0..=MANY),
    ("either(a, b, ...)", 2..=MANY),
    ("members(object)", 1..=1),
    ("key()", 0..=0),
    ("known(field, word, ...)", 2..=MANY),
    ("sheet(formula)", 1..=1),
    ("contains(text, part)", 2..=2),
    ("replace(text, old, new, ...)", 2..=MANY),
    ("split(text, separator)", 2..=2),
    ("slug(text)", 1..=1),
    ("markdown(html)", 1..=1),
];

fn name_of(usage: &str) -> &str {
    usage.split('(').next().unwrap_or_default()
}

/// Parses a formula, and finds all that is wrong with it whatever the source.
pub fn compile(text: &str, conversion: &Conversion) -> Outcome<Syntax> {
    let syntax = parse(text).and_then(|syntax| check(&syntax, conversion, 0).map(|()| syntax));
    syntax.map_err(|fault| fault.in_formula(&text.into()))
}

fn check(syntax: &Syntax, conversion: &Conversion, depth: usize) -> Outcome<()> {
    const DEEPEST: usize = 100;
    let inner = |syntax| check(syntax, conversion, depth + 1);
    match &syntax.node {
        _ if depth > DEEPEST => Err(Fault::new("the formula nests too deeply").hint("name a part of it under `let`")),
        Node::Literal(_) | Node::Name(_) => Ok(()),
        Node::Member(of, _) | Node::Select(of, _) | Node::Unary(_, of) | Node::Label(of, _) => inner(of),
        Node::Chain(first, rest) => inner(first).and_then(|()| rest.iter().try_for_each(|(_, next)| inner(next))),
        Node::Call(name, args) => check_call(name, args, conversion).and_then(|()| args.iter().try_for_each(inner)),
        Node::Dice(_) => Err(Fault::new("a conversion rolls no dice").hint("write them as text: '1d6'")),
        Node::Modifier(_) | Node::Tag(_) => {
            Err(Fault::new("a source has no tags or modifiers").hint("write such a key in brackets: this[@key]"))
        }
    }
    .map_err(|fault| fault.at(syntax.span))
}

fn check_call(name: &Word, args: &[Syntax], conversion: &Conversion) -> Outcome<()> {
    let word = fold(&name.text);
    let calls = || FORMS.into_iter().chain(Function::all().map(|function| (function.usage(), function.arity())));
    let Some((usage, arity)) = calls().find(|(usage, _)| name_of(usage) == word) else {
        let hint = did_you_mean(&word, calls().map(|(usage, _)| name_of(usage)));
        return Err(Fault::new(format!("conversions have no function `{}`", name.text)).maybe_hint(hint).at(name.span));
    };
    if !arity.contains(&args.len()) {
        let how = if args.len() < *arity.start() { "few" } else { "many" };
        let fault = Fault::new(format!("`{word}` has too {how} arguments"));
        return Err(fault.hint(format!("write `{usage}`")).at(name.span));
    }
    match (&*word, args.first().map(|first| (&first.node, first.span))) {
        ("lookup", Some((Node::Name(name), span))) => table(conversion, name).map(drop).map_err(|it| it.at(span)),
        ("let", Some((Node::Name(_), _))) => Ok(()),
        ("lookup" | "let", Some((_, span))) => {
            Err(Fault::new("a name must stand here").hint(format!("write `{usage}`")).at(span))
        }
        _ => Ok(()),
    }
}

pub fn table<'c>(conversion: &'c Conversion, name: &str) -> Outcome<&'c Json> {
    let found = conversion.tables.iter().find(|(known, _)| same_text(known, name));
    found.map(|(_, table)| table).ok_or_else(|| {
        Fault::new(format!("the conversion has no table `{name}`"))
            .maybe_hint(did_you_mean(name, conversion.tables.keys()))
    })
}
