//! Random documents, made of the text that is most likely to be mistaken for syntax.

use oqf::{Comparison, ObjectiveKind, ParamType, RewardKind};
use oqf_build::model::*;
use proptest::collection::vec;
use proptest::option::weighted;
use proptest::prelude::*;
use proptest::sample::select;

const AWKWARD: &[&str] = &[
    "a",
    "b",
    "b",
    "ore",
    "5",
    "-1.5",
    "true",
    "é🐟",
    " ",
    "  ",
    "\t",
    "\n",
    "\r",
    "\\",
    "\\n",
    "\"",
    "`",
    "#",
    " # ",
    ";",
    "=",
    "|",
    ",",
    ":",
    "!",
    "$",
    "{",
    "}",
    "(",
    "]",
    "“",
    "\u{a0}",
    "\u{0}",
    "\u{feff}",
    "title:",
    " fail: ",
    "optional",
    "start",
    "step",
    "quest",
    "reward",
    "failed",
    "and",
    "OQF1",
    "x-a.b:",
    "a long stretch of words, which a writer will want to cut into several lines ",
];

const WORDS: &[&str] = &[
    "ore",
    "fish.rare",
    "a:b",
    "a:",
    "optional",
    "optinal",
    "start",
    "step",
    "title",
    "fail:x",
    "$n",
];

const PATHS: &[&str] = &[
    "flag.a",
    "step.s",
    "step.q#s",
    "var.a.b-c",
    "param.n",
    "param.a.b",
    "count.s",
];

fn text(value: impl Into<String>) -> Text {
    Text::new(value, Span::default())
}

fn string() -> impl Strategy<Value = String> {
    vec(select(AWKWARD), 1..4).prop_map(|pieces| pieces.concat())
}

fn prose() -> impl Strategy<Value = Text> {
    string().prop_map(text)
}

fn id() -> impl Strategy<Value = Text> {
    prop_oneof![4 => select(WORDS).prop_map(text), 1 => prose()]
}

fn number() -> impl Strategy<Value = f64> {
    select(&[0.0, 1.0, -3.0, 0.1, 1e21, 1e-7, 123_456.789, f64::MAX][..])
}

fn scalar() -> impl Strategy<Value = Scalar> {
    prop_oneof![
        any::<bool>().prop_map(Scalar::Bool),
        number().prop_map(Scalar::Number),
        string().prop_map(Scalar::Text),
    ]
}

fn map() -> impl Strategy<Value = Map> {
    proptest::collection::btree_map(string(), scalar(), 1..3)
        .prop_map(|m| m.into_iter().rev().collect())
}

fn ext() -> impl Strategy<Value = Ext> {
    let keys = [
        Ext::ALLOW,
        Ext::CLOCK,
        Ext::ESSENTIAL,
        Ext::EXTRA,
        Ext::SHARED,
        Ext::WAS,
        "x-a.b",
        "x-a-b.a",
    ];
    let known = select(&["play", "dead-end softlock", "old older"][..]);
    let value = prop_oneof![
        known.prop_map(|word| ExtValue::Scalar(Scalar::Text(word.into()))),
        scalar().prop_map(ExtValue::Scalar),
        map().prop_map(ExtValue::Map),
    ];
    proptest::collection::btree_map(select(keys.to_vec()), value, 0..3)
        .prop_map(|all| Ext(all.into_iter().map(|(k, v)| (text(k), v)).collect()))
}

fn condition() -> BoxedStrategy<Condition> {
    let node = |expr: Expr| Condition::new(expr, Span::default());
    let value = prop_oneof![
        3 => select(PATHS).prop_map(|path| Expr::Var(path.into())),
        1 => select(vec![Scalar::Bool(true), Scalar::Text("done".into())]).prop_map(Expr::Literal),
        1 => scalar().prop_map(Expr::Literal),
        1 => vec(scalar(), 0..3).prop_map(Expr::List),
    ];
    let value = value.prop_map(node).boxed();
    let compare = move |(operator, a, b)| node(Expr::Compare(operator, Box::new([a, b])));
    let leaf = (select(Comparison::ALL), value.clone(), value.clone()).prop_map(compare);
    leaf.prop_recursive(3, 8, 3, move |inner| {
        prop_oneof![
            inner
                .clone()
                .prop_map(move |c| node(Expr::Not(Box::new(c)))),
            vec(inner.clone(), 2..4).prop_map(move |all| node(Expr::And(all))),
            vec(inner.clone(), 2..4).prop_map(move |all| node(Expr::Or(all))),
            (select(Comparison::ALL), inner, value.clone()).prop_map(compare),
        ]
    })
    .boxed()
}

fn objective() -> impl Strategy<Value = Objective> {
    let word = || select(WORDS).prop_map(text);
    (
        select(ObjectiveKind::ALL),
        word(),
        vec(word(), 0..3),
        0..4_u32,
    )
        .prop_map(|(kind, subject, mut words, count)| Objective {
            kind: Spanned::new(kind, Span::default()),
            subject,
            detail: match (kind, count) {
                (ObjectiveKind::Custom, _) => Detail::Args(words),
                (ObjectiveKind::Talk, _) => words.pop().map_or(Detail::None, Detail::Dialogue),
                (ObjectiveKind::Reach | ObjectiveKind::Interact, _) | (_, 0) => Detail::None,
                (_, 3) => Detail::CountParam(text("$n")),
                _ => Detail::Count(Spanned::new(count, Span::default())),
            },
        })
}

fn rarely<S: Strategy>(strategy: S) -> impl Strategy<Value = Option<S::Value>> {
    weighted(0.3, strategy)
}

fn duration() -> impl Strategy<Value = Option<Text>> {
    rarely(select(&["day", "PT10M", "P1W2D", "soon enough"][..]).prop_map(text))
}

prop_compose! {
    fn step()(
        (id, title, journal) in (id(), prose(), rarely(prose())),
        [start, optional, repeat, failed] in any::<[bool; 4]>(),
        [unlock, activate, complete, fail] in [(); 4].map(|()| rarely(condition())),
        (objective, fail_objective, deadline) in (rarely(objective()), rarely(objective()), duration()),
        (outcome, dialogue) in (rarely((id(), rarely(prose()))), rarely(id())),
        (location, actors, ext) in (rarely(id()), vec(id(), 0..3), ext()),
    ) -> Step {
        Step {
            id, title, journal, start, optional, repeat, unlock, objective, actors, ext,
            activate: activate.map(Box::new),
            complete: complete.map(Box::new),
            fail: fail.map(Box::new),
            deadline: deadline.map(Box::new),
            location: location.map(Box::new),
            fail_objective: fail_objective.map(Box::new),
            outcome: outcome.map(|(name, title)| Box::new(Outcome { name, failed, title })),
            dialogue: dialogue.map(|reference| Box::new(DialogueRef { provider: "ink".into(), reference })),
..Step::default()
        }
    }
}

prop_compose! {
    fn reward()(
        (id, kind, reference) in (id(), select(RewardKind::ALL), id()),
        (amount, outcome, payload, ext) in (rarely(number()), rarely(id()), rarely(map()), ext()),
    ) -> Reward {
        Reward { id, kind, reference, amount, outcome, amount_param: None, payload: payload.unwrap_or_default(), ext }
    }
}

prop_compose! {
    fn quest()(
        (id, version, title, summary) in (id(), -1..3_i64, prose(), rarely(prose())),
        (tags, repeat, unlock) in (vec(id(), 0..3), any::<bool>(), rarely(condition())),
        (cooldown, expire, ext) in (duration(), duration(), ext()),
        params in vec((id(), select(ParamType::ALL), rarely(id()), ext()), 0..2),
        (mut steps, rewards) in (vec(step(), 0..3), vec(reward(), 0..3)),
    ) -> Quest {
        if let Some(step) = steps.first_mut() {
            step.rewards = rewards.iter().rev().map(|reward| reward.id.clone()).collect();
        }
        let params = params.into_iter().map(|(name, kind, constraint, ext)| Param { name, kind, constraint, ext });
        Quest {
            id, version, title, summary, tags, repeat, unlock, cooldown, expire, steps, rewards, ext,
            params: params.collect(),
            ..Quest::default()
        }
    }
}

prop_compose! {
    pub fn document()(quests in vec(quest(), 0..3), item in rarely((id(), rarely(string())))) -> Document {
        let mut document = Document { quests, ..Document::default() };
        document.dictionaries.items.extend(item.map(|(id, name)| Entry::new(id, name)));
        document.dictionaries = crate::write::compact::dictionaries(&document);
        document
    }
}

fn goods() -> impl Strategy<Value = Reward> {
    let kind = select(&[RewardKind::Item, RewardKind::Currency, RewardKind::Xp][..]);
    (kind, id(), 0..3_u8).prop_map(|(kind, reference, amount)| Reward {
        id: Text::default(),
        kind,
        reference,
        amount: (amount == 1).then_some(7.0),
        amount_param: (amount == 2).then(|| text("$n").into()),
        outcome: None,
        payload: Map::default(),
        ext: Ext::default(),
    })
}

fn name() -> impl Strategy<Value = Text> {
    select(&["a", "item.b", "once", "hidden", "of", "x-1"][..]).prop_map(text)
}

fn effects() -> impl Strategy<Value = Vec<Effect>> {
    let operator = select(&[Operator::Add, Operator::Subtract, Operator::Set][..]);
    let amount = prop_oneof![
        (-2..3_i64).prop_map(Amount::Given),
        Just(Amount::Param(text("$n")))
    ];
    let change = prop_oneof![
        weighted(0.7, scalar()).prop_map(Change::Flag),
        (operator, amount).prop_map(|(operator, amount)| Change::Counter(operator, amount)),
    ];
    vec(
        (name(), change).prop_map(|(target, change)| Effect { target, change }),
        0..3,
    )
}

fn share() -> impl Strategy<Value = Condition> {
    (0..5_u32, vec(condition(), 2..4))
        .prop_map(|(least, parts)| Condition::new(Expr::AtLeast(least, parts), Span::default()))
}

fn record() -> impl Strategy<Value = WorldRecord> {
    let whole = || rarely((-9..9_i64).prop_map(|it| Spanned::new(it, Span::default())));
    let counter = (name(), [(); 4].map(|()| whole()), any::<[bool; 2]>()).prop_map(
        |(name, [start, min, max, supply], [game_adds, game_takes])| Counter {
            name,
            start,
            min,
            max,
            game_adds,
            game_takes,
            supply,
            ext: Ext::default(),
        },
    );
    let input = select(Vec::from_iter(InputKind::all()));
    let game = (
        input,
        name(),
        id(),
        rarely(condition()),
        0..4_u32,
        effects(),
    )
        .prop_map(|(input, name, id, when, times, sets)| {
            let subject = if matches!(input, InputKind::Happen(_)) && !id.starts_with('$') {
                id
            } else {
                name
            };
            GameRecord {
                input,
                subject,
                when,
                once: times == 1,
                times: (times > 1).then_some(times),
                sets,
            }
        });
    let claim = (
        select(&[ClaimKind::Never, ClaimKind::Possible][..]),
        id(),
        prop_oneof![condition(), share()],
    );
    prop_oneof![
        counter.prop_map(WorldRecord::Counter),
        game.prop_map(WorldRecord::Game),
        claim.prop_map(|(kind, id, when)| WorldRecord::Claim(Claim { kind, id, when })),
    ]
}

prop_compose! {
    /// One quest of one step, with all that only we can say.
    pub fn world()(
        (quest, step, giver, hidden) in (id(), id(), rarely(id()), any::<[bool; 2]>()),
        (takes, gives, sets) in (vec(goods(), 0..3), vec(goods(), 0..3), effects()),
        (objective, counts_while, complete) in (objective(), rarely(condition()), rarely(share())),
        (world, actor, kinds, mortal) in (vec(record(), 0..4), name(), vec(id(), 0..2), any::<bool>()),
    ) -> Document {
        let mut step = Step {
            title: step.clone(), id: step, hidden: hidden[0], gives, sets,
            takes: takes.into_iter().map(Take::new).collect(),
            objective: Some(objective),
            counts_while: counts_while.map(Box::new),
            complete: complete.map(Box::new),
            ..Step::default()
        };
        step.name_own_rewards();
        let quest = Quest {
            title: quest.clone(), id: quest, version: 1, hidden: hidden[1], giver, steps: vec![step],
            ..Quest::default()
        };
        let mut document = Document { quests: vec![quest], world, ..Document::default() };
        document.dictionaries.actors.push(Entry { kinds, mortal: mortal.then(|| text(format!("{}.dead", *actor))), ..Entry::new(actor, None) });
        document
    }
}
