//! The `oqf` command.

fn main() {}
