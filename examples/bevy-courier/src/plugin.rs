//! The quests' place in the ECS.

use std::time::{Instant, SystemTime};

use bevy_app::{App, PreUpdate, Startup, Update};
use bevy_ecs::prelude::*;
use oqf::{ItemId, LocationId, Runtime};

use crate::quests::{PACK, quest};

#[derive(Resource)]
pub struct Quests(pub Runtime);

/// What the rest of the game reports.
#[derive(Message)]
pub enum Deed {
    PickedUp(ItemId),
    Arrived(LocationId),
}

/// What the rest of the game reacts to.
#[derive(Message)]
pub struct QuestEvent(pub oqf::Event);

pub fn quests(app: &mut App) {
    app.insert_resource(Quests(Runtime::new(&PACK)))
        .add_message::<Deed>()
        .add_message::<QuestEvent>()
        .add_systems(Startup, (keep_time, start).chain())
        .add_systems(PreUpdate, keep_time)
        .add_systems(Update, advance);
}

fn start(mut quests: ResMut<Quests>) -> Result {
    quests.0.accept(quest::MORNING_ROUND)?;
    Ok(())
}

/// No quest here uses time yet. Supplying it lets a designer add a deadline while the game runs.
fn keep_time(mut quests: ResMut<Quests>, mut last_frame: Local<Option<Instant>>) -> Result {
    let now = SystemTime::UNIX_EPOCH.elapsed()?.as_millis().try_into()?;
    let played = last_frame.replace(Instant::now()).map(|it| it.elapsed());
    // Time changes a journal only by way of events, and taking those marks the resource changed.
    let quests = quests.bypass_change_detection();
    Ok(quests.0.tick(now, played.unwrap_or_default())?)
}

fn advance(
    mut quests: ResMut<Quests>,
    mut deeds: MessageReader<Deed>,
    mut events: MessageWriter<QuestEvent>,
) -> Result {
    for deed in deeds.read() {
        match *deed {
            Deed::PickedUp(item) => quests.0.collect(item, 1)?,
            Deed::Arrived(location) => quests.0.reach(location)?,
        }
    }
    if quests.0.has_events() {
        events.write_batch(quests.0.events().map(QuestEvent));
    }
    Ok(())
}
