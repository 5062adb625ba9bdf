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
        description: "Six roofs and a well.",
        items: &[item::ROPE],
        actors: &[actor::WARDEN],
        objects: &[],
    },
    Place {
        id: location::MILL,
        description: "The saw is still, but the yard is well stocked.",
        items: &[item::PLANK],
        actors: &[],
        objects: &[],
    },
    Place {
        id: location::FOREST,
        description: "The winter brought down half the pines.",
        items: &[item::LOG],
        actors: &[],
        objects: &[],
    },
    Place {
        id: location::BRIDGE,
        description: "The river is loud and brown.",
        items: &[],
        actors: &[actor::TROLL],
        objects: &[object::WINCH, object::RAFT],
    },
    Place {
        id: location::SUMMIT,
        description: "Wind, ash, and an iron basket on a pole.",
        items: &[],
        actors: &[],
        objects: &[object::BEACON],
    },
];

pub fn place(name: &str) -> Result<&'static Place, String> {
    let found = PLACES.iter().find(|place| place.id.as_str() == name);
    found.ok_or_else(|| format!("There is no place called {name:?}."))
}

/// The id that the player means by `name`.
pub fn pick<I: Copy + ToString>(present: &[I], name: &str) -> Result<I, String> {
    let found = present.iter().find(|id| id.to_string() == name);
    found
        .copied()
        .ok_or_else(|| format!("You see no {name:?} here."))
}
