//! Brings a build script's output into a crate.

/// Includes the pack that `oqf_build::compile` compiled in this crate's build script.
///
/// It defines `PACK`, `Vars`, and a module of constants for each kind of id, so it belongs in a
/// module of its own. A pack that was given a name is included by that name.
///
/// ```text
/// mod quests {
///     oqf::include_compiled!();
/// }
/// mod expansion {
///     oqf::include_compiled!("expansion");
/// }
/// ```
#[macro_export]
macro_rules! include_compiled {
    () => {
        $crate::include_compiled!(
            "",
            "no pack was compiled: call `oqf_build::compile(\"quests\")` in build.rs"
        );
    };
    ($name:literal $(,)?) => {
        $crate::include_compiled!(
            $name,
            ::core::concat!("build.rs compiled no pack with `.name(\"", $name, "\")`")
        );
    };
    ($name:literal, $missing:expr) => {
        use $crate::__oqf;
        ::core::include!(::core::env!(::core::concat!("OQF_PACK_", $name), $missing));
    };
}
