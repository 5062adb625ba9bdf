//! Swaps in the table that `oqf build --watch` writes.

use std::fs;
use std::path::PathBuf;
use std::time::SystemTime;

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
        let path = path.clone();
        app.insert_resource(TableFile { path, seen: None })
            .add_systems(First, swap_if_changed);
    }
}

fn swap_if_changed(mut file: ResMut<TableFile>, mut quests: ResMut<Quests>) {
    let modified = fs::metadata(&file.path).and_then(|it| it.modified()).ok();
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
