//! The quests' place in the ECS.

use bevy_app::{App, Startup, Update};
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
        .add_systems(Startup, start)
        .add_systems(Update, advance);
}

fn start(mut quests: ResMut<Quests>) -> Result {
    quests.0.accept(quest::MORNING_ROUND)?;
    Ok(())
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
    // Asking first leaves the resource unchanged on a quiet frame, so journals need not redraw.
    if quests.0.unread_events().next().is_some() {
        events.write_batch(quests.0.events().map(QuestEvent));
    }
    Ok(())
}
