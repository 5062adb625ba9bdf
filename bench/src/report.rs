//! Results, as Markdown.

pub fn header(titles: &[&str]) {
    println!(
        "\n| {} |\n|{}",
        titles.join(" | "),
        "---|".repeat(titles.len())
    );
}

pub fn row(name: &str, cells: impl IntoIterator<Item = String>) {
    println!("| {name} | {} |", Vec::from_iter(cells).join(" | "));
}

/// A time at each of three sizes, and what the last tenfold costs.
pub fn growth(name: &str, times: [f64; 3]) {
    row(
        name,
        times
            .map(time)
            .into_iter()
            .chain([ratio(times[2] / times[1])]),
    );
}

pub fn at_most(what: &str, value: f64, limit: f64) {
    verdict(what, value, "at most", limit, value <= limit);
}

pub fn at_least(what: &str, value: f64, limit: f64) {
    verdict(what, value, "at least", limit, value >= limit);
}

fn verdict(what: &str, value: f64, bound: &str, limit: f64, holds: bool) {
    let verdict = if holds { "holds" } else { "MISSES" };
    println!(
        "\n{what}: {} (target: {bound} {limit}) {verdict}",
        figure(value)
    );
}

pub fn time(seconds: f64) -> String {
    let units = [(1.0, "s"), (1e-3, "ms"), (1e-6, "µs")];
    let unit = units.into_iter().find(|(unit, _)| seconds.abs() >= *unit);
    let (unit, name) = unit.unwrap_or((1e-9, "ns"));
    format!("{} {name}", figure(seconds / unit))
}

pub fn ratio(value: f64) -> String {
    format!("{}×", figure(value))
}

pub fn megabytes(bytes: u64) -> String {
    format!("{} MB", figure(bytes as f64 / 1e6))
}

/// Two or three significant digits.
pub fn figure(value: f64) -> String {
    match value.abs() {
        0.0 | 20.0.. => format!("{value:.0}"),
        2.0.. => format!("{value:.1}"),
        _ => format!("{value:.2}"),
    }
}
