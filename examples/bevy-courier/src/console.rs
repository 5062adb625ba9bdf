//! Stands in for a game's controls and its screen.

use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver};
use std::{io, thread};

use bevy_app::{App, AppExit, PostUpdate, PreUpdate};
use bevy_ecs::prelude::*;
use oqf::{Event, Runtime};

use crate::plugin::{Deed, QuestEvent, Quests};
use crate::quests::{item, location};
use crate::saves::SaveRequest;

const HELP: &str = "pick, ride, save, load, quit";
const SAVE_FILE: &str = "courier.save";

#[derive(Resource)]
struct Keyboard(Mutex<Receiver<String>>);

pub fn plugin(app: &mut App) {
    let (sender, lines) = mpsc::channel();
    thread::spawn(move || {
        let typed = io::stdin().lines().map_while(Result::ok);
        let mut lines = typed.chain(["quit".to_owned()]);
        lines.try_for_each(|line| sender.send(line))
    });
    println!("{HELP}");
    let redraw = show_journal.run_if(resource_changed::<Quests>);
    app.insert_resource(Keyboard(Mutex::new(lines)))
        .add_systems(PreUpdate, obey)
        .add_systems(PostUpdate, (announce, redraw).chain());
}

fn obey(keyboard: Res<Keyboard>, mut commands: Commands) {
    let Some(line) = keyboard.0.lock().ok().and_then(|it| it.try_recv().ok()) else {
        return;
    };
    match line.trim() {
        "pick" => _ = commands.write_message(Deed::PickedUp(item::PARCEL)),
        "ride" => _ = commands.write_message(Deed::Arrived(location::QUAY)),
        "save" => _ = commands.write_message(SaveRequest::Save(SAVE_FILE.into())),
        "load" => _ = commands.write_message(SaveRequest::Load(SAVE_FILE.into())),
        "quit" => _ = commands.write_message(AppExit::Success),
        _ => println!("{HELP}"),
    }
}

fn announce(quests: Res<Quests>, mut events: MessageReader<QuestEvent>) {
    for QuestEvent(event) in events.read() {
        match *event {
            Event::Reward {
                reference, amount, ..
            } => println!("+{amount} {reference}"),
            Event::Outcome { outcome, .. } => println!("{}", quests.0.title(outcome)),
            _ => {}
        }
    }
}

fn show_journal(quests: Res<Quests>) {
    print!("{}", journal(&quests.0));
}

pub fn journal(quests: &Runtime) -> String {
    let mut text = String::new();
    for quest in quests.open_quests() {
        for step in quests.live_steps(quest) {
            text += &format!("{}: {}", quests.title(quest), quests.title(step));
            if let Some(progress) = quests.progress(step) {
                text += &format!(" {}/{}", progress.count, progress.target);
            }
            text += "\n";
        }
    }
    text
}
