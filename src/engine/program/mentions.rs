//! Which words of a formula or a path name fields, as the compiler itself reads them.

use super::{
    Schema,
    compile::{Compiler, Local, Meaning, Scope, Shape},
    expr::{Expr, Op},
    field::ChoiceSource,
    path::{Path, Sigil},
};
use crate::{
    engine::{FieldId, ModProp, Name, Prop},
    formula::{BinaryOp, Function, Node, Span, Syntax, Value, Word, parse, same_text},
};

/// A word that may mean several columns is a mention of each. A name that is put together has an empty span.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mention {
    pub span: Span,
    pub field: FieldId,
}

/// What a text is meant as.
#[derive(Clone, Copy)]
pub enum Reading<'a> {
    Formula(Scope<'a>, &'a [(Name, Shape)]),
    /// A formula that yields a modifier's target.
    Target(Scope<'a>),
    /// A path, in a row of this list.
    Path(Option<FieldId>),
    /// The `of` of this alias, where columns come before fields.
    Alias(FieldId),
}

impl Schema {
    /// In the order in which they are written; and whether the text has a fault.
    pub(super) fn mentions(&self, text: &str, reading: Reading) -> (Vec<Mention>, bool) {
        let (mut mentions, is_faulty) = match reading {
            Reading::Formula(scope, _) | Reading::Target(scope) => {
                let Ok(syntax) = parse(text) else { return (Vec::new(), true) };
                let mut compiler = Compiler { mentions: Some(Vec::new()), ..Compiler::new(self, scope) };
                let is_sound = if let Reading::Formula(_, names) = reading {
                    let local =
                        |(name, shape): &(Name, Shape)| Local { name: name.clone(), shape: *shape, opens_row: false };
                    compiler.locals = names.iter().map(local).collect();
                    !matches!(compiler.expr(&syntax).op, Op::Fail(_))
                } else {
                    compiler.aiming(&syntax, &[]).is_ok()
                };
                (compiler.mentions.unwrap_or_default(), !is_sound || !compiler.faults.is_empty())
            }
            Reading::Path(own) => self.path_mentions(text, own, None),
            Reading::Alias(alias) => self.path_mentions(text, self[alias].list, Some(alias)),
        };
        mentions.sort_by_key(|mention| (mention.span.start, mention.field));
        mentions.dedup();
        (mentions, is_faulty)
    }

    fn path_mentions(&self, text: &str, own: Option<FieldId>, alias: Option<FieldId>) -> (Vec<Mention>, bool) {
        let Ok(path) = Path::parse(text) else { return (Vec::new(), true) };
        let (head, member) = (&path.head, path.members.first());
        if path.sigil != Sigil::None {
            let is_property = |word: &Word| self.property(&word.text).is_some() || ModProp::named(&word.text).is_some();
            let column =
                member.filter(|word| path.sigil == Sigil::Tag && (path.members.len() > 1 || !is_property(word)));
            return (column.map(|word| self.namesakes(word)).unwrap_or_default(), self.targets(&path, own).is_err());
        }
        let column = own.and_then(|list| self.column(list, &head.text));
        let hiding = column.filter(|_| alias.is_some() && column != alias && path.row.is_none());
        let first = hiding.or_else(|| self.find(&head.text)).or(column);
        let list = match first {
            Some(field) => self.list(&head.text).ok().filter(|_| self[field].list.is_none()),
            None => own.filter(|_| same_text(&head.text, "this")),
        };
        let second = list.zip(member).and_then(|(list, word)| Some((word, self.column(list, &word.text)?)));
        let named = first.map(|field| (head, field)).into_iter().chain(second);
        (named.map(|(word, field)| Mention { span: word.span, field }).collect(), self.cell(&path, own).is_err())
    }

    /// The columns of any list that have this id.
    fn namesakes(&self, word: &Word) -> Vec<Mention> {
        let columns = self.ids().filter(|&field| self[field].list.is_some() && same_text(&self[field].id, &word.text));
        columns.map(|field| Mention { span: word.span, field }).collect()
    }
}

impl Compiler<'_> {
    pub(super) fn mention(&mut self, span: Span, field: FieldId) {
        self.mentions.iter_mut().for_each(|mentions| mentions.push(Mention { span, field }));
    }

    /// A path in quotes at `span` or, without one, a path that was put together.
    pub(super) fn mention_path(&mut self, path: &str, span: Option<Span>) {
        if self.mentions.is_some() {
            for Mention { span: inner, field } in self.schema.path_mentions(path, self.scope.list, None).0 {
                let within = |span: Span| Span { start: span.start + 1 + inner.start, end: span.end };
                self.mention(span.map(within).unwrap_or_default(), field);
            }
        }
    }

    /// Notes what the last word of a piece of syntax has turned out to name.
    pub(super) fn mention_meaning(&mut self, syntax: &Syntax, meaning: &Meaning) {
        if self.mentions.is_none() {
            return;
        }
        let schema = self.schema;
        let last_word = |syntax: &Syntax| match &syntax.node {
            Node::Name(text) => Some(Word { text: text.clone(), span: syntax.span }),
            Node::Member(_, word) => Some(word.clone()),
            _ => None,
        };
        let named = match (&syntax.node, meaning) {
            (Node::Select(list, _), _) => last_word(list).and_then(|word| Some((schema.find(&word.text)?, word))),
            (_, Meaning::Cell(cell, None)) => Some(cell.field).zip(last_word(syntax)),
            (_, Meaning::Abroad(_, id, None)) => schema.find(id).zip(last_word(syntax)),
            (_, Meaning::Column(_, column, None)) => Some(*column).zip(last_word(syntax)),
            (Node::Member(_, word), Meaning::Value(Expr { op: Op::TargetColumn(_), .. }, _)) => {
                return schema.namesakes(word).into_iter().for_each(|column| self.mention(column.span, column.field));
            }
            (_, Meaning::Value(expr, _)) => return self.mention_chosen_id(expr),
            _ => None,
        };
        if let Some((field, word)) = named.filter(|(field, word)| same_text(&schema[*field].id, &word.text)) {
            self.mention(word.span, field);
        }
    }

    /// In `pick.choice == 'might'` and `has(picks, 'might')` the text is a field's id, if fields are what is picked.
    fn mention_chosen_id(&mut self, expr: &Expr) {
        let pair = match &expr.op {
            Op::Chain(first, rest) if let [(BinaryOp::Equal | BinaryOp::NotEqual, second)] = &rest[..] => {
                [&**first, second]
            }
            Op::Call(Function::Has, args) if let [first, second] = &args[..] => [first, second],
            _ => return,
        };
        let picks_fields = |expr: &&Expr| match &expr.op {
            Op::Read(cell, Prop::Value | Prop::Choice) if self.schema.carriers.contains(&cell.field) => true,
            Op::Read(cell, Prop::Choice) => self.schema[cell.field].chooses_fields(),
            Op::Choice { holder: None, choice, ids: true } => {
                self.scope.choices.iter().any(|(id, chooser)| id == choice && chooser.from == ChoiceSource::Fields)
            }
            _ => false,
        };
        if pair.iter().any(picks_fields) {
            for expr in pair {
                if let Op::Constant(Value::Text(id)) = &expr.op
                    && let Some(field) = self.schema.find(id).filter(|&field| !self.schema[field].tags.is_empty())
                {
                    self.mention(expr.span, field);
                }
            }
        }
    }
}
