//! The sizes past which a pack is refused. Each is far above real use, and docs/limits.md lists them.

/// Bytes in one file.
pub const FILE_BYTES: usize = 160 << 20;
/// Bytes in `oqf.toml`.
pub const SETTINGS_BYTES: usize = 8 << 20;
/// Bytes in one line of a compact or outline file.
pub const LINE_BYTES: usize = 4 << 20;
/// Lines in one compact or outline file.
pub const LINES: usize = 2_000_000;
/// Keys and values in one JSON file.
pub const JSON_VALUES: usize = 12_000_000;
/// Levels in one condition's tree. Every later stage may recurse this deep.
pub const NESTING: usize = 100;
/// Quests in one pack.
pub const QUESTS: usize = 100_000;
/// Steps in one quest.
pub const STEPS: usize = 50_000;
/// Parameters of one quest. The runtime finds each by comparing names.
pub const PARAMS: usize = 1_000;
/// Comparisons in one condition. Each takes at most two records of the table, and a record jumps
/// at most 65,533 ahead.
pub const COMPARISONS: usize = 32_000;
/// Parse errors in one file. The rest of it is not read.
pub const PARSE_ERRORS: usize = 100_000;
