//! Swaps in the table that `oqf build --watch` writes.

use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, fs};

use bevy_app::{App, First, Plugin};
use bevy_ecs::prelude::*;

use crate::plugin::Quests;

#[derive(Resource)]
struct TableFile {
    path: PathBuf,
    seen: Option<SystemTime>,
}

pub fn watching(path: PathBuf) -> impl Plugin {
    move |app: &mut App| {
        // A table left over from before this game was built is older than its compiled-in quests.
        let built = env::current_exe().ok().and_then(|game| modified(&game));
        let (path, seen) = (path.clone(), modified(&path).filter(|&it| Some(it) < built));
        app.insert_resource(TableFile { path, seen })
            .add_systems(First, swap_if_changed);
    }
}

fn modified(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).and_then(|it| it.modified()).ok()
}

fn swap_if_changed(mut file: ResMut<TableFile>, mut quests: ResMut<Quests>) {
    let modified = modified(&file.path);
    if modified == std::mem::replace(&mut file.seen, modified) {
        return;
    }
    let Ok(table) = fs::read(&file.path) else {
        return;
    };
    match quests.0.swap(table) {
        Ok(changes) => changes.iter().for_each(|change| println!("{change}")),
        Err(refusal) => println!("The old quests play on: {refusal}"),
    }
}
