//! From files to findings: reading, the structural checks, settings, limits and reports.

mod conformance;
