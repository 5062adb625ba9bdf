//! The map, in the ids that the build generated from the quests.

use oqf::{ActorId, ItemId, LocationId, ObjectId};

use crate::quests::{actor, item, location, object};

pub struct Place {
    pub id: LocationId,
    pub description: &'static str,
    pub items: &'static [ItemId],
    pub actors: &'static [ActorId],
    pub objects: &'static [ObjectId],
}

pub static PLACES: [Place; 5] = [
    Place {
        id: location::VILLAGE,
        description: "@ui.village",
        items: &[item::ROPE],
        actors: &[actor::WARDEN],
        objects: &[],
    },
    Place {
        id: location::MILL,
        description: "@ui.mill",
        items: &[item::PLANK],
        actors: &[],
        objects: &[],
    },
    Place {
        id: location::FOREST,
        description: "@ui.forest",
        items: &[item::LOG],
        actors: &[],
        objects: &[],
    },
    Place {
        id: location::BRIDGE,
        description: "@ui.bridge",
        items: &[],
        actors: &[actor::TROLL],
        objects: &[object::WINCH, object::RAFT],
    },
    Place {
        id: location::SUMMIT,
        description: "@ui.summit",
        items: &[],
        actors: &[],
        objects: &[object::BEACON],
    },
];

/// The id that the player means by `name`.
pub fn pick<I: Copy + ToString>(present: &[I], name: &str) -> Option<I> {
    present.iter().find(|id| id.to_string() == name).copied()
}
