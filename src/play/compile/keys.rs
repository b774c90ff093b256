//! Which keys a step may have.

use crate::{
    bundle::Loaded,
    model::{Diagnostic, Sourced, StepSpec},
};

/// A step does one thing, and has only the keys that go with it: any other would be silently ignored.
pub(super) fn check_keys(spec: &Sourced<StepSpec>) -> Loaded<()> {
    let verbs: [(&str, bool, &[&str]); 26] = [
        ("roll", spec.roll.is_some(), &["as", "label"]),
        ("let", spec.name.is_some(), &["as"]),
        ("if", spec.test.is_some(), &["then", "else"]),
        ("branch", spec.branch.is_some(), &["bands"]),
        ("ask", spec.ask.is_some(), &["as", "type", "min", "max", "default", "options", "from", "where"]),
        ("set", spec.set.is_some(), &["to"]),
        ("change", spec.change.is_some(), &["by"]),
        ("reset", spec.reset.is_some(), &[]),
        ("add", spec.add.is_some(), &["entry", "row", "values", "actor", "again", "as"]),
        ("remove", spec.remove.is_some(), &[]),
        ("each", spec.each.is_some(), &["as", "where", "steps"]),
        ("repeat", spec.repeat.is_some(), &["steps"]),
        ("apply", spec.apply.is_some(), &["list"]),
        ("do", spec.run.is_some(), &["with", "for", "to", "actor", "after", "as"]),
        ("say", spec.say.is_some(), &["to"]),
        ("send", spec.send.is_some(), &["to", "from", "with", "as"]),
        ("cancel", spec.cancel.is_some(), &[]),
        ("dispel", spec.dispel.is_some(), &["tag", "actor"]),
        ("interrupt", spec.interrupt.is_some(), &["as"]),
        ("move", spec.head_for.is_some(), &["within"]),
        ("place", spec.place.is_some(), &[]),
        ("remember", spec.remember.is_some(), &["fields"]),
        ("restore", spec.restore.is_some(), &[]),
        ("forget", spec.forget.is_some(), &[]),
        ("wait", spec.wait.is_some(), &[]),
        ("stop", spec.stop.is_some(), &[]),
    ];
    let particulars = [
        ("as", spec.result.is_some()),
        ("label", spec.label.is_some()),
        ("then", !spec.then.is_empty()),
        ("else", !spec.otherwise.is_empty()),
        ("steps", !spec.steps.is_empty()),
        ("bands", !spec.bands.is_empty()),
        ("type", spec.value_type.is_some()),
        ("min", spec.min.is_some()),
        ("max", spec.max.is_some()),
        ("default", spec.default.is_some()),
        ("options", !spec.options.is_empty()),
        ("from", spec.from.is_some()),
        ("where", spec.filter.is_some()),
        ("to", spec.to.is_some()),
        ("by", spec.by.is_some()),
        ("entry", spec.entry.is_some()),
        ("row", spec.row.is_some()),
        ("values", !spec.values.is_null()),
        ("list", spec.list.is_some()),
        ("with", !spec.with.is_null()),
        ("for", spec.for_row.is_some()),
        ("actor", spec.actor.is_some()),
        ("after", spec.after.is_some()),
        ("again", spec.again.is_some()),
        ("tag", spec.tag.is_some()),
        ("within", spec.within.is_some()),
        ("fields", !spec.fields.is_empty()),
    ];
    let [(verb, _, own)] = verbs.iter().filter(|(_, is_given, _)| *is_given).collect::<Vec<_>>()[..] else {
        let all = verbs.map(|(verb, ..)| verb).join(", ");
        return Err(Diagnostic::error(&spec.at, "a step does exactly one thing").hint(format!("give it one of {all}")));
    };
    match particulars.into_iter().find(|(key, is_given)| *is_given && !own.contains(key)) {
        Some((key, _)) => Err(Diagnostic::error(&spec.at, format!("a `{verb}` step has no `{key}`"))
            .hint(format!("its keys are {}", [&["when"], *own].concat().join(", ")))),
        None => Ok(()),
    }
}
