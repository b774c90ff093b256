//! Compiling what a step's formula says of actors and points.

use super::{
    compile::{Compiler, Meaning, Shape},
    expr::{Expr, Op, Survey},
};
use crate::{
    engine::Name,
    formula::{Fault, Node, Outcome, Span, Syntax},
};

/// The variable that only an action's formulas have.
const OF_ACTIONS: &str = "(other)";

impl Compiler<'_> {
    /// The meaning of a call whose arguments have been counted, if it is one of these.
    pub(super) fn about_actors(&mut self, name: &str, args: &[Syntax], span: Span) -> Option<Outcome<Meaning>> {
        let survey = match name {
            "me" => Some((Survey::Me, Shape::Actor)),
            "actors" => Some((Survey::Actors, Shape::Actors)),
            "allies" => Some((Survey::Allies, Shape::Actors)),
            "enemies" => Some((Survey::Enemies, Shape::Actors)),
            "nearest" => Some((Survey::Nearest, Shape::Actor)),
            "point" => Some((Survey::Point, Shape::Any)),
            "distance" => Some((Survey::Distance, Shape::Any)),
            "toward" => Some((Survey::Toward, Shape::Any)),
            "of" => None,
            _ => return None,
        };
        if self.local(OF_ACTIONS).is_none() {
            let fault = Fault::new(format!("`{name}` is for actions only"));
            return Some(Err(fault.hint("a sheet's own formulas see the other actors as the list `encounter.others`")));
        }
        let Some((survey, shape)) = survey else { return Some(self.field_of_actor(&args[0], &args[1])) };
        let op = Op::Survey(survey, args.iter().map(|arg| self.expr(arg)).collect());
        Some(Ok(Meaning::Value(Expr { op, span }, shape)))
    }

    /// The field is not looked for here, as the actor may be of another template.
    fn field_of_actor(&mut self, actor: &Syntax, path: &Syntax) -> Outcome<Meaning> {
        let (field, prop) = match &path.node {
            Node::Member(field, prop) => (&**field, Some(Name::new(&prop.text))),
            _ => (path, None),
        };
        let Node::Name(id) = &field.node else {
            let fault =
                Fault::new("`of` reads one field of an actor").hint("for more, give that sheet a summary field");
            return Err(fault.at(path.span));
        };
        Ok(Meaning::Abroad(self.expr(actor), Name::new(id), prop))
    }
}
