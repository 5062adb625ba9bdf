use oqf_build::limits;
use oqf_build::pipeline::{self, Compilation, Options};
use oqf_build::report::Reporter;

use crate::reading::{COMPACT, JSON};
use crate::{assert_says, check};

/// Runs the whole compiler, and drops its results, on the smallest stack that we support.
fn on_small_stack(name: &'static str, text: String, verify: fn(&Compilation)) {
    let run = move || {
        verify(&pipeline::compile_files(
            &[(name, text)],
            &Options::default(),
        ))
    };
    let thread = std::thread::Builder::new().stack_size(1 << 20).spawn(run);
    thread.unwrap().join().unwrap();
}

fn nested(open: &str, core: &str, close: &str, depth: usize) -> String {
    [&open.repeat(depth), core, &close.repeat(depth)].concat()
}

fn in_compact(condition: &str) -> String {
    format!("OQF1\nQ\tq\t1\nS\ta\t\t{condition}\t\t\t\twon\t\t\t\t\tA\n")
}

fn in_json(condition: &str) -> String {
    JSON.replace(r#"{">": [{"var": "var.wind"}, 2]}"#, condition)
}

#[test]
fn deep_nesting_is_refused() {
    let refused = |compilation: &Compilation| assert_says(compilation, "nests deeper");
    on_small_stack(
        "q.oqf",
        in_compact(&nested("(", "flag.a", ")", 100_000)),
        refused,
    );
    on_small_stack(
        "q.oqf",
        in_compact(&nested("not ", "flag.a", "", 100_000)),
        refused,
    );
    on_small_stack(
        "q.oqf",
        in_compact(&nested("flag.a or flag.b and (", "flag.a", ")", 60)),
        refused,
    );
    on_small_stack(
        "q.json",
        in_json(&nested(r#"{"!":["#, "true", "]}", 100_000)),
        refused,
    );
    on_small_stack("q.json", in_json(&nested("[", "1", "]", 100_000)), |it| {
        assert_says(it, "found a list")
    });
    on_small_stack("q.json", "[".repeat(100_000), |it| {
        assert_says(it, "cut short")
    });
    let toml = format!("a = {}", "[".repeat(100_000));
    on_small_stack("oqf.toml", toml, |it| assert_says(it, "invalid TOML"));
}

#[test]
fn nesting_up_to_the_limit_compiles() {
    let accepted = |compilation: &Compilation| assert!(!compilation.has_errors());
    let depth = limits::NESTING;
    on_small_stack(
        "q.oqf",
        in_compact(&nested("(", "flag.a", ")", depth)),
        accepted,
    );
    on_small_stack(
        "q.oqf",
        in_compact(&nested("flag.b and (", "flag.a", ")", depth - 2)),
        accepted,
    );
    on_small_stack(
        "q.json",
        in_json(&nested(r#"{"!":["#, "false", "]}", depth - 1)),
        accepted,
    );
}

#[test]
fn sizes_past_a_limit_are_refused() {
    let long_line = format!("OQF1\nQ¦q¦1¦¦¦¦{}", "x".repeat(limits::LINE_BYTES));
    assert_says(&check(&[("q.oqf", &long_line)]), "line is longer");
    assert_says(
        &check(&[("q.oqf", &"\n".repeat(limits::LINES + 1))]),
        "lines",
    );
    let steps = format!(
        "OQF1\nQ¦q¦1\n{}",
        "S¦a¦¦¦¦¦¦¦¦¦¦¦A\n".repeat(limits::STEPS + 5)
    );
    assert_says(&check(&[("q.oqf", &steps)]), "steps");
    let params = "P¦p¦number\n".repeat(limits::PARAMS + 1);
    let params = format!("OQF1\nQ¦q¦1\n{params}");
    assert_says(&check(&[("q.oqf", &params)]), "1000 parameters");
    let quests = format!("OQF1\n{}", "Q¦q¦1\n".repeat(limits::QUESTS + 5));
    let options = Options {
        skip_checks: true,
        ..Options::default()
    };
    assert_says(
        &pipeline::compile_files(&[("q.oqf", quests.replace('¦', "\t"))], &options),
        "quests",
    );
    let flood = check(&[(
        "q.oqf",
        &format!("OQF1\n{}", "?\n".repeat(limits::PARSE_ERRORS * 2)),
    )]);
    assert_eq!(flood.findings.len(), limits::PARSE_ERRORS + 1);
}

#[test]
fn random_bytes_are_one_error() {
    let mut random = fastrand::Rng::with_seed(1);
    let bytes = Vec::from_iter(std::iter::repeat_with(|| random.u8(..)).take(100_000));
    for name in ["q.oqf", "q.oqd", "q.json", "oqf.toml"] {
        assert_says(
            &pipeline::compile_files(&[(name, &bytes)], &Options::default()),
            "binary",
        );
    }
}

#[test]
fn long_chains_of_steps_and_of_quests_are_proved_on_a_small_stack() {
    let clean = |compilation: &Compilation| assert_eq!(compilation.findings, []);
    let step = |n| format!("s{n}  unlock: step.s{}  complete: kill rat{n}\n", n - 1);
    let steps = String::from_iter((1..4999).map(step));
    on_small_stack(
        "q.oqf",
        format!("s0  complete: kill rat\n{steps}end  unlock: step.s4998  outcome: won"),
        clean,
    );
    let quest = |n| {
        format!(
            "quest q{n}  unlock: outcome.q{}.won\nend  complete: kill rat  outcome: won\n",
            n - 1
        )
    };
    let quests = String::from_iter((1..3000).map(quest));
    on_small_stack(
        "q.oqf",
        format!("quest q0\nend  outcome: won\n{quests}"),
        clean,
    );
}

#[test]
fn the_manual_states_the_limits() {
    let manual = include_str!("../../../docs/limits.md").replace(',', "");
    let sizes = [
        limits::FILE_BYTES,
        limits::SETTINGS_BYTES,
        limits::LINE_BYTES,
    ];
    let counts = [
        limits::LINES,
        limits::JSON_VALUES,
        limits::NESTING,
        limits::QUESTS,
        limits::STEPS,
        limits::PARSE_ERRORS,
    ];
    let sizes = sizes.map(|size| format!("| {} MiB |", size >> 20));
    for cell in sizes
        .into_iter()
        .chain(counts.map(|count| format!("| {count} |")))
    {
        assert!(manual.contains(&cell), "{cell}");
    }
}

#[test]
fn a_long_cycle_needs_no_stack() {
    let step = |n| format!("s{n}  unlock: step.s{}\n", (n + 1) % 5000);
    on_small_stack("q.oqf", (0..5000).map(step).collect(), |compilation| {
        assert_eq!(compilation.findings.len(), 5000);
        assert!(compilation.findings[0].message.contains("and 4980 more"));
    });
}

#[test]
fn mangled_files_are_reported_without_a_panic() {
    const TOML: &str =
        "strict = true\n[levels]\ndead-end = \"allow\"\n[game]\nonce = [\"kill é\"]\n";
    let splinters = [
        "\t", "\n", "\r", "\\", "\"", "é", "(", "]", "{", "|", ";", "=", "$", "#", ".", "\u{9b}",
        "0", " ",
    ];
    let mut seed = 1_u64;
    let mut below = |limit: usize| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (seed >> 33) as usize % limit
    };
    for (name, text) in [("q.oqf", COMPACT), ("q.json", JSON), ("oqf.toml", TOML)] {
        for _ in 0..1000 {
            let mut bytes = text.replace('¦', "\t").into_bytes();
            for _ in 0..=below(3) {
                let start = below(bytes.len());
                let end = bytes.len().min(start + below(6));
                bytes.splice(start..end, splinters[below(splinters.len())].bytes());
            }
            let compilation = pipeline::compile_files(&[(name, bytes)], &crate::unproved());
            let reporter = Reporter::new(&compilation.sources);
            for finding in &compilation.findings {
                let rich = reporter.rich(finding, false);
                assert!(rich.contains("= help: ") && rich.contains(name), "{rich}");
                assert!(
                    !rich.contains(|letter: char| letter != '\n' && letter.is_control()),
                    "{rich:?}"
                );
            }
        }
    }
}
