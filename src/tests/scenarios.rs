//! Scenarios and many runs, on the template in `tests/fixtures/time`.

use serde_json::{Value as Plain, json};

use super::{Folder, repository, run};
use crate::{
    bundle::{Loaded, shipped},
    document::Document,
    export::write_results,
    formula::Num,
    model::Scenario,
    sim::{Plan, Progress, Results, ScenarioFile, actor_of, simulate},
};

fn actor(name: &str, more: Plain) -> Plain {
    let mut actor = json!({"name": name, "sheet": repository("tests/fixtures/time")});
    actor.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    actor
}

fn fighter(name: &str, x: Plain, power: &str) -> Plain {
    actor(name, json!({"place": [x, 0], "script": [{"lines": format!("add powers {power}")}], "priorities": [power]}))
}

fn plan(scenario: &Plain) -> Loaded<Plan> {
    let folder = Folder::with(&[("it.json", &scenario.to_string())]);
    Plan::new(&ScenarioFile::open(&folder.path("it.json"))?)
}

fn results(scenario: &Plain, runs: u64) -> Loaded<Results> {
    Ok(simulate(&plan(scenario)?, runs, 7, &Progress::default())?.unwrap())
}

fn means(results: &Results, variant: usize) -> Vec<Option<f64>> {
    results.variants[variant].measures.iter().map(|summary| summary.as_ref().map(|summary| summary.mean)).collect()
}

fn csv(results: &Results) -> String {
    let folder = Folder::with(&[]);
    write_results(results, &folder.path("out.csv")).unwrap();
    folder.read("out.csv").trim_start_matches('\u{FEFF}').replace('\r', "")
}

fn brawl() -> Plain {
    json!({"actors": [fighter("Ada", json!(0), "jab"), fighter("Bo", json!("2d10"), "jab")], "limit": 50})
}

#[test]
fn an_actor_closes_in_and_uses_what_it_can() {
    let actors = [fighter("Ada", json!(0), "jab"), actor("Bo", json!({"place": [8, 0]}))];
    let mut scenario = json!({"actors": actors, "limit": 50, "measures": {"x": "x", "none": "blank()"}});
    // Three strides, then four jabs, three beats apart.
    let won = results(&scenario, 3).unwrap();
    assert_eq!((means(&won, 0), won.variants[0].wins[0].1.count), (vec![Some(12.0), Some(6.0), None], 3));

    scenario["actors"][0]["priorities"] = json!([" Jab. "]);
    assert_eq!(means(&results(&scenario, 3).unwrap(), 0), means(&won, 0));

    scenario["actors"][0]["priorities"] = json!([{"id": "jab", "stay": true}]);
    let stayed = results(&scenario, 3).unwrap();
    assert_eq!(means(&stayed, 0), [Some(50.0), Some(0.0), None]);
    assert_eq!((stayed.variants[0].draws.count, stayed.variants[0].timed_out.count), (3, 3));
}

#[test]
fn scripts_keep_their_times_and_a_refused_line_is_reported() {
    let script = json!([
        {"at": 0.5, "every": 2, "lines": "send blow amount=1"},
        {"at": 1, "lines": ["do bad_nap", "set x 4"]},
        {"at": 1, "when": "life > 9", "lines": "set x 9"},
    ]);
    let scenario = json!({"actors": [actor("Ada", json!({"script": script}))], "limit": 50, "until": "life <= 7", "measures": {"x": "x"}});
    let results = results(&scenario, 2).unwrap();
    assert_eq!(means(&results, 0)[1], Some(4.0));
    let warning = results.warnings[0].to_string();
    assert!(warning.contains("No sleep.") && warning.contains("in 2 of 2 runs"), "{warning}");
}

#[test]
fn who_is_listed_first_has_no_edge() {
    // A cast ends while time passes, and a jab as the actors decide.
    for power in ["heave", "jab"] {
        let mut scenario =
            json!({"actors": [fighter("Ada", json!(0), power), fighter("Bo", json!(1), power)], "limit": 50});
        (0..2).for_each(|actor| scenario["actors"][actor]["set"] = json!({"life": 3}));
        let share = |scenario: &Plain| results(scenario, 400).unwrap().variants[0].wins[0].1.share;
        assert!((0.42..0.58).contains(&share(&scenario)), "{power}");
        scenario["order"] = json!("listed");
        assert_eq!(share(&scenario), 1.0, "{power}");
    }
}

#[test]
fn threads_change_nothing_and_a_stepped_run_is_one_of_the_many() {
    let on = |threads| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(|| results(&brawl(), 100).unwrap())
    };
    let (one, five) = (on(1), on(5));
    assert_eq!((csv(&one), &one.variants[0].measures), (csv(&five), &five.variants[0].measures));
    assert!(one.variants[0].measures[0].as_ref().unwrap().deviation > 0.0);

    let plan = plan(&brawl()).unwrap();
    for run in [0, 40, 99] {
        let mut trial = plan.trial(0, 7, run).unwrap();
        trial.encounter.keep_log(true);
        while let Some(time) = trial.next_time().unwrap() {
            trial.step().unwrap();
            assert_eq!(trial.encounter.time(), time);
        }
        let (stepped, among) = (trial.ending().unwrap(), &one.endings[run as usize]);
        assert_eq!((stepped.time, stepped.winner), (among.time, among.winner));
    }
}

#[test]
fn a_sweep_is_ranked_and_its_words_stay_text() {
    let scenario = json!({
        "actors": [actor("Ada", json!({})), actor("Bo", json!({"set": {"luck": 2}}))], "limit": 1, "score": "luck",
        "sweep": [{"field": "luck", "values": [-1, 3, 2]}, {"field": "trace", "values": ["=1+1"]}],
        "measures": {"@twice": "luck * 2"},
    });
    let table = csv(&results(&scenario, 2).unwrap());
    let starts: Vec<_> = table.lines().map(|line| line.split(',').take(5).collect::<Vec<_>>().join(",")).collect();
    assert_eq!(starts, ["rank,luck,trace,runs,wins", "1,3,'=1+1,2,1", "2,-1,'=1+1,2,0", "3,2,'=1+1,2,0"]);
    assert!(table.contains(",'@twice mean,"), "{table}");

    let scenario = json!({"actors": [actor("Ada", json!({}))], "limit": 2, "sweep": "restless", "measures": {"luck": "luck + 0"}, "lowest_first": true});
    let choices: Vec<_> = results(&scenario, 2).unwrap().variants.into_iter().flat_map(|it| it.choices).collect();
    assert_eq!(choices, ["false", "true"]);
}

#[test]
fn mistakes_are_refused_in_plain_words() {
    let many = |field: &str| json!({"field": field, "values": (0..101).collect::<Vec<_>>()});
    let cases = [
        ("/limit", json!(null), "has no time limit"),
        ("/limit", json!(-1), "`limit` must be a number"),
        ("/runs", json!(2_000_000), "must be from 1 to 1000000"),
        ("/until", json!("lfie < 1"), "did you mean `life`?"),
        ("/until", json!("of('Bob', life) < 1"), "did you mean `Bo`?"),
        ("/actors/0/priorities", json!([{"id": "jab", "on": "'Bob'"}]), "did you mean `Bo`?"),
        ("/sweep", json!([{"field": "x", "actor": "Bo", "values": [1, 2]}]), "would undo the sweep"),
        ("/sweep", json!([many("life"), many("luck")]), "10201 combinations"),
        ("/sweep", json!(["luck"]), "has no options to sweep"),
        ("/sweep", json!(["restless", "restless"]), "swept twice"),
        ("/rank_by", json!("tiem"), "did you mean `time`?"),
        ("/measures", json!({"who": "name"}), "run 1, at time"),
        ("/actors/1/name", json!("ada"), "named `ada` already"),
        ("/actors/1/sheet", json!("./gone.json"), "there is no file"),
        ("/actors/1/priorities", json!(["jba"]), "did you mean `jab`?"),
        ("/actors/1/script", json!([{"lines": "wait 3"}]), "no command named `wait`"),
        ("/actors/1/script", json!([{"at": 2, "lines": "do fly"}]), "run 1, at time 2: no action is named `fly`"),
    ];
    for (path, value, wanted) in cases {
        let (mut scenario, (holder, key)) = (brawl(), path.rsplit_once('/').unwrap());
        scenario.pointer_mut(holder).unwrap()[key] = value;
        let refusal = results(&scenario, 70).unwrap_err().to_string();
        assert!(refusal.contains(wanted) && refusal.contains("it.json"), "{refusal}");
    }
}

#[test]
fn cancelled_runs_come_to_nothing() {
    let progress = Progress::default();
    progress.cancel();
    assert!(simulate(&plan(&brawl()).unwrap(), 1000, 0, &progress).unwrap().is_none());
    assert_eq!(progress.done(), 0);
}

#[test]
fn a_scenario_saved_elsewhere_still_finds_its_sheets() {
    let mut document = Document::open(&repository("tests/fixtures/time")).unwrap();
    run(&mut document, "set luck 5");
    let actors = vec![actor_of("Ada", document.state(), None).unwrap().into()];
    let mut file = ScenarioFile::new(Scenario { actors, limit: json!(3).into(), ..Scenario::default() });
    file.scenario.measures.insert("luck".to_owned(), "luck".to_owned().into());
    let folder = Folder::with(&[("deep/down/keep", "")]);
    for name in ["deep/down/it.json", "it.json"] {
        file.save(&folder.path(name)).unwrap();
        let ending = Plan::new(&file).unwrap().trial(0, 0, 0).unwrap().finish(&Progress::default()).unwrap().unwrap();
        assert_eq!((ending.time, ending.measures[1]), (Num::from(3), Some(5.0)));
    }
}

#[test]
fn shipped_scenarios_run_from_the_program_alone() {
    let folders = shipped::template_ids()
        .filter_map(|id| Some((id, repository("templates").join(id).join("scenarios").read_dir().ok()?)));
    for (id, file) in folders.flat_map(|(id, files)| files.map(move |file| (id, file.unwrap().path()))) {
        let plan =
            Plan::new(&ScenarioFile::open(&std::path::Path::new(id).join(file.file_stem().unwrap())).unwrap()).unwrap();
        let mut trial = plan.trial(plan.variants() - 1, 0, 0).unwrap();
        (0..20).for_each(|_| trial.step().unwrap());
        assert!(plan.warnings.is_empty() && trial.encounter.time() > Num::ZERO, "{}", file.display());
    }
}

#[test]
fn until_is_tried_at_each_step_and_a_stopped_ability_is_passed_over() {
    let fields = json!({"fields": ["t", "uses", "most", {"id": "hp", "kind": "counter"}]});
    let steps = json!([{"change": "uses", "by": 1}, {"stop": "Not yet", "when": "t < 2"}]);
    let behaviour = json!({"clock": {"field": "t"}, "actions": [{"id": "try", "ability": {}, "steps": steps}]});
    let game = Folder::with(&[
        ("template.json", "{}"),
        ("structure.json", &fields.to_string()),
        ("rules.json", r#"{"formulas": {"hp.max": "most"}}"#),
        ("behaviour.json", &behaviour.to_string()),
    ]);
    let actors = json!([{"sheet": game.path(""), "set": {"hp": 80, "most": 100}}]);
    let mut scenario =
        json!({"actors": actors, "until": "t >= 5", "limit": 100, "measures": {"hp": "hp", "uses": "uses + 0"}});
    assert_eq!(means(&results(&scenario, 1).unwrap(), 0), [5.0, 80.0, 0.0].map(Some));
    scenario["actors"][0]["priorities"] = json!(["try"]);
    assert_eq!(means(&results(&scenario, 1).unwrap(), 0), [5.0, 80.0, 3.0].map(Some));
}
