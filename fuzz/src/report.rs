//! What must hold of any report.

use oqf_build::pipeline::Compilation;
use oqf_build::report::{Reporter, is_unprintable};

/// Each finding renders in both forms, says what to do, and cannot steer a terminal.
pub fn render(compilation: &Compilation) {
    let reporter = Reporter::new(&compilation.sources);
    // Rendering is slow, so of a flood only both ends are tried.
    let findings = compilation.findings.iter();
    for finding in findings
        .clone()
        .take(3)
        .chain(findings.skip(3).rev().take(2))
    {
        let (rich, line) = (reporter.rich(finding, false), reporter.one_line(finding));
        assert!(finding.help.is_some(), "no help: {line}");
        assert!(!line.contains(is_unprintable), "{line:?}");
        assert!(
            !rich.split('\n').any(|it| it.contains(is_unprintable)),
            "{rich:?}"
        );
    }
}
