use std::fs;
use std::path::Path;

use bevy_app::App;
use bevy_ecs::prelude::*;
use oqf_build::pipeline;

use crate::plugin::{self, Deed, QuestEvent, Quests};
use crate::quests::{item, location, outcome};
use crate::saves::{self, SaveRequest};
use crate::{console, hot_reload};

const SOURCE: &str = include_str!("../quests/round.oqf");

fn app() -> App {
    let mut app = App::new();
    app.add_plugins((plugin::quests, saves::plugin));
    app
}

fn frame(app: &mut App, message: impl Message) {
    app.world_mut().write_message(message);
    app.update();
}

fn pick(app: &mut App) {
    frame(app, Deed::PickedUp(item::PARCEL));
}

fn journal(app: &App) -> String {
    console::journal(&app.world().resource::<Quests>().0)
}

/// Does what `oqf build` does.
fn build(source: &str, table: &Path) {
    let files = [("round.oqf", source)];
    let compilation = pipeline::compile_files(&files, &Default::default());
    fs::write(table, compilation.table).unwrap();
}

#[test]
fn a_save_carries_on_in_another_app() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("courier.save");
    let (mut first, mut second) = (app(), app());
    pick(&mut first);
    frame(&mut first, SaveRequest::Save(file.clone()));
    frame(&mut second, SaveRequest::Load(file));
    assert_eq!(
        journal(&second),
        "The Morning Round: Pick up the parcels 1/3\n"
    );
}

#[test]
fn a_new_count_and_title_show_with_progress_kept() {
    let folder = tempfile::tempdir().unwrap();
    let table = folder.path().join("quests.table");
    let mut app = app();
    app.add_plugins(hot_reload::watching(table.clone()));
    pick(&mut app);
    pick(&mut app);

    fs::write(&table, "half a file").unwrap();
    app.update();
    assert_eq!(
        journal(&app),
        "The Morning Round: Pick up the parcels 2/3\n"
    );
    fs::remove_file(&table).unwrap();
    app.update();

    build(
        &SOURCE
            .replace("parcel 3", "parcel 4")
            .replace("Pick up", "Grab"),
        &table,
    );
    app.update();
    assert_eq!(journal(&app), "The Morning Round: Grab the parcels 2/4\n");

    pick(&mut app);
    pick(&mut app);
    frame(&mut app, Deed::Arrived(location::QUAY));
    let mut events = app.world_mut().resource_mut::<Messages<QuestEvent>>();
    let last = events.drain().last().unwrap().0;
    let delivered = outcome::morning_round::DELIVERED;
    assert!(matches!(last, oqf::Event::Outcome { outcome, .. } if outcome == delivered));
}

#[test]
fn a_table_older_than_the_game_is_passed_over() {
    let folder = tempfile::tempdir().unwrap();
    let table = folder.path().join("quests.table");
    build(&SOURCE.replace("parcel 3", "parcel 4"), &table);
    let file = fs::File::options().write(true).open(&table).unwrap();
    file.set_modified(std::time::UNIX_EPOCH).unwrap();
    let mut app = app();
    app.add_plugins(hot_reload::watching(table));
    pick(&mut app);
    assert!(journal(&app).ends_with(" 1/3\n"));
}
