//! Reading and checking a template's guidance. A step that makes no sense is reported and left out.

use crate::{
    bundle::{Loaded, blame, read},
    engine::{FieldId, Program, not_among},
    formula::{Fault, Num, did_you_mean, same_text},
    model::{ChoiceSpec, Diagnostic, FieldKind, FillSpec, Json, JsonKind, Location},
};

pub struct Guidance {
    pub steps: Vec<Step>,
}

pub struct Step {
    pub task: Task,
    /// The fields and columns that it fills or leaves.
    pub fields: Vec<FieldId>,
    pub spec: FillSpec,
    /// The tracker that `until` names, if it is no condition.
    pub tracker: Option<FieldId>,
    pub at: Location,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Task {
    Leave,
    EvenPicks,
    Choice,
    Value,
    Among,
    Deal,
    Spend(Num),
    Pick,
    Rows,
}

impl Task {
    /// The keys that it reads, beside `id` and `when`.
    fn keys(self) -> &'static [&'static str] {
        match self {
            Self::Leave => &["leave"],
            Self::EvenPicks => &["fill"],
            Self::Choice => &["choice", "among", "where", "weight", "weights"],
            Self::Value => &["fill", "value", "where"],
            Self::Among => &["fill", "among", "where", "weight", "weights"],
            Self::Deal => &["fill", "deal", "where", "weight", "weights"],
            Self::Spend(_) => &["fill", "spend", "value", "max", "count", "until", "where", "weight", "weights"],
            Self::Pick => &["fill", "among", "count", "until", "where", "weight", "weights"],
            Self::Rows => &["fill", "among", "values", "count", "until", "where", "weight", "weights"],
        }
    }
}

const KEYS: [&str; 14] = [
    "fill", "choice", "leave", "value", "among", "deal", "spend", "max", "values", "count", "until", "where", "weight",
    "weights",
];

impl Guidance {
    pub fn read(program: &Program, problems: &mut Vec<Diagnostic>) -> Self {
        let written = &program.template.behaviour.autofill;
        if !matches!(written.kind, JsonKind::Array(_) | JsonKind::Null) {
            problems.push(Diagnostic::error(&written.at, "`autofill` is a list of steps"));
        }
        let mut reader = Reader { program, problems };
        let step = |json| reader.step(json).map_err(|problem| reader.problems.push(problem)).ok();
        Self { steps: written.items().iter().filter_map(step).collect() }
    }
}

struct Reader<'a> {
    program: &'a Program,
    problems: &'a mut Vec<Diagnostic>,
}

impl Reader<'_> {
    fn step(&mut self, json: &Json) -> Loaded<Step> {
        let spec: FillSpec = read(json, self.problems)?;
        let (task, fields) = match (&spec.fill, &spec.choice, &spec.leave) {
            (Some(fill), None, None) if fill.as_text() == Some("*") => (Task::EvenPicks, Vec::new()),
            (Some(fill), None, None) => {
                let fields = self.fields(fill)?;
                (self.task(&spec, &fields, &fill.at)?, fields)
            }
            (None, Some(_), None) => (Task::Choice, Vec::new()),
            (None, None, Some(leave)) => (Task::Leave, self.fields(leave)?),
            _ => return Err(Diagnostic::error(&json.at, "a step has exactly one of `fill`, `choice` and `leave`")),
        };
        for key in json.members().iter().map(|member| &member.key) {
            if KEYS.contains(&&***key) && !task.keys().contains(&&***key) {
                let warning = Diagnostic::warning(&key.at, format!("`{}` is ignored in this step", **key));
                self.problems.push(warning.hint(format!("it reads {}", task.keys().join(", "))));
            }
        }
        let tracker = spec.until.as_ref().and_then(|until| self.program.find(until.as_text()?));
        let tracker = tracker.filter(|&field| self.program[field].kind == FieldKind::Tracker);
        let step = Step { task, fields, spec, tracker, at: json.at.clone() };
        self.check_words(&step)?;
        self.check_formulas(&step)?;
        Ok(step)
    }

    fn fields(&self, paths: &Json) -> Loaded<Vec<FieldId>> {
        let paths = if let JsonKind::Array(paths) = &paths.kind { &paths[..] } else { std::slice::from_ref(paths) };
        let mut fields = Vec::new();
        for path in paths {
            let text = path.as_text().ok_or_else(|| Fault::new("expected a field, a column or a `@tag` in quotes"));
            let named = blame(&path.at, text.and_then(|text| self.program.fields_named(text)))?;
            let new: Vec<_> = named.into_iter().filter(|field| !fields.contains(field)).collect();
            fields.extend(new);
        }
        Ok(fields)
    }

    fn task(&self, spec: &FillSpec, fields: &[FieldId], at: &Location) -> Loaded<Task> {
        let task = |&field: &FieldId| {
            let (id, kind) = (&self.program[field].id, self.program[field].kind);
            let is_typed = kind.has_value() && !kind.is_computed() && kind != FieldKind::Alias;
            let refuse = |cause: &str, hint: &str| Err(Diagnostic::error(at, format!("`{id}` {cause}")).hint(hint));
            match kind {
                FieldKind::List => Ok(Task::Rows),
                _ if !is_typed => refuse("holds nothing that a player types", "fill the fields that it depends on"),
                _ if let Some(spend) = &spec.spend => match spend.to_value().and_then(|step| step.number().ok()) {
                    Some(step) if step != Num::ZERO => Ok(Task::Spend(step)),
                    _ => Err(Diagnostic::error(&spend.at, "`spend` is a number other than 0")),
                },
                _ if spec.deal.is_some() => Ok(Task::Deal),
                _ if spec.formula.is_some() => Ok(Task::Value),
                FieldKind::Option | FieldKind::Package => Ok(Task::Pick),
                _ if spec.among.is_some() => Ok(Task::Among),
                _ => refuse("offers nothing to pick from", "add `value`, `among`, `deal` or `spend`"),
            }
        };
        match &fields.iter().map(task).collect::<Loaded<Vec<_>>>()?[..] {
            [] => Err(Diagnostic::error(at, "this names nothing to fill")),
            [first, rest @ ..] if rest.iter().all(|task| task == first) => Ok(*first),
            _ => {
                Err(Diagnostic::error(at, "these fields are filled in different ways")
                    .hint("give each kind its own step"))
            }
        }
    }

    /// The ids and plain values in `among`, `deal` and `weights`.
    fn check_words(&self, Step { task, fields, spec, .. }: &Step) -> Loaded<()> {
        let program = self.program;
        let choices: Vec<_> =
            self.choices().filter(|known| spec.choice.iter().any(|id| same_text(id, &known.id))).collect();
        if let Some(id) = spec.choice.as_ref().filter(|_| choices.is_empty()) {
            let error = Diagnostic::error(&id.at, format!("no package or entry has a choice `{}`", **id));
            return Err(error.maybe_hint(did_you_mean(id, self.choices().map(|known| &*known.id))));
        }
        let one_of = |word: &str, what, known: Vec<&str>| match known.iter().any(|id| same_text(id, word)) {
            true => Ok(()),
            false => Err(not_among(word, what, known.into_iter())),
        };
        let is_offered = |word: &str| match task {
            Task::Choice if choices.iter().all(|choice| !choice.options.is_empty()) => {
                one_of(word, "options", choices.iter().flat_map(|choice| &choice.options).map(|it| &**it.id).collect())
            }
            Task::Rows if fields.iter().all(|&list| !program.entries(list).is_empty()) => one_of(
                word,
                "entries' ids",
                fields.iter().flat_map(|&list| program.entries(list)).map(|it| &*it.id).collect(),
            ),
            Task::Deal | Task::Spend(_) if fields.iter().all(|&field| program[field].list.is_none()) => {
                one_of(word, "fields of this step", fields.iter().map(|&field| &*program[field].id).collect())
            }
            Task::Pick | Task::Among => {
                let verdicts = fields.iter().map(|&field| program.accept_stored(field, word.into()).map(drop));
                verdicts.reduce(Result::or).unwrap_or(Ok(()))
            }
            _ => Ok(()),
        };
        for item in spec.among.iter().chain(&spec.deal).flatten() {
            let value =
                blame(&item.at, item.to_value().ok_or_else(|| Fault::new("expected a plain value, found an object")))?;
            if *task != Task::Deal {
                blame(&item.at, is_offered(&value.to_string()))?;
            }
        }
        spec.weights.members().iter().try_for_each(|member| blame(&member.key.at, is_offered(&member.key)))
    }

    fn choices(&self) -> impl Iterator<Item = &ChoiceSpec> {
        let library = &self.program.template.library;
        let of_rows = library.rows.values().flatten().flat_map(|row| &row.choices);
        library.packages.iter().flat_map(|package| &package.choices).chain(of_rows)
    }

    fn check_formulas(&self, Step { task, fields, spec, .. }: &Step) -> Loaded<()> {
        let program = self.program;
        let check = |json: &Json, about| match (json.as_text(), json.to_value()) {
            (Some(text), _) => {
                blame(&json.at, program.compile_about(text, about).1.into_iter().next().map_or(Ok(()), Err))
            }
            (_, Some(_)) => Ok(()),
            _ => Err(Diagnostic::error(&json.at, "expected a formula in quotes, found an object")),
        };
        if let Some(json) = [&spec.values, &spec.weights]
            .into_iter()
            .find(|json| !matches!(json.kind, JsonKind::Object(_) | JsonKind::Null))
        {
            return Err(Diagnostic::error(&json.at, "expected an object from id to formula"));
        }
        [&spec.when, &spec.count, &spec.until].into_iter().flatten().try_for_each(|json| check(json, None))?;
        // Which fields a choice offers is known only on a sheet; any field can stand for `self` here.
        let subjects = if *task == Task::Choice { &program.roots[..program.roots.len().min(1)] } else { fields };
        for &field in subjects {
            let about = match task {
                Task::Rows => program.name_column(field),
                _ => field,
            };
            let own = [&spec.formula, &spec.max, &spec.filter, &spec.weight].into_iter().flatten();
            own.chain(spec.weights.members().iter().map(|member| &member.value))
                .try_for_each(|json| check(json, Some(about)))?;
            for member in spec.values.members().iter().filter(|_| *task == Task::Rows) {
                check(&member.value, Some(blame(&member.key.at, program.stored_column(field, &member.key))?))?;
            }
        }
        Ok(())
    }
}
