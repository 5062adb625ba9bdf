//! A headless Bevy game: the runtime is a resource, deeds go in as messages, and quest events come
//! out as messages. Give it the path of a table, and it swaps that in whenever the file changes.

mod console;
mod hot_reload;
mod plugin;
mod saves;
#[cfg(test)]
mod tests;

mod quests {
    oqf::include_compiled!();
}

use std::time::Duration;

use bevy_app::{App, AppExit, ScheduleRunnerPlugin};

fn main() -> AppExit {
    let mut app = App::new();
    app.add_plugins((
        ScheduleRunnerPlugin::run_loop(Duration::from_millis(50)),
        plugin::quests,
        saves::plugin,
        console::plugin,
    ));
    if let Some(table) = std::env::args_os().nth(1) {
        app.add_plugins(hot_reload::watching(table.into()));
    }
    app.run()
}
