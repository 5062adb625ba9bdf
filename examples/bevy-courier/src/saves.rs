//! Saving and loading, on request.

use std::fs;
use std::path::{Path, PathBuf};

use bevy_app::{App, Last};
use bevy_ecs::prelude::*;
use oqf::Runtime;

use crate::plugin::Quests;

#[derive(Message)]
pub enum SaveRequest {
    Save(PathBuf),
    Load(PathBuf),
}

/// It runs last, when every event of the frame has been acted on. Earlier, a save could miss a
/// reward that had left the runtime and not yet reached the player.
pub fn plugin(app: &mut App) {
    app.add_message::<SaveRequest>().add_systems(Last, serve);
}

fn serve(mut quests: ResMut<Quests>, mut requests: MessageReader<SaveRequest>) {
    for request in requests.read() {
        let result = match request {
            SaveRequest::Save(path) => save(&quests.0, path),
            SaveRequest::Load(path) => load(&mut quests.0, path),
        };
        if let Err(error) = result {
            println!("{error}");
        }
    }
}

fn save(quests: &Runtime, path: &Path) -> Result<(), Box<dyn std::error::Error>> {
    let staged = path.with_extension("new");
    fs::write(&staged, serde_json::to_vec(&quests.save())?)?;
    Ok(fs::rename(staged, path)?)
}

fn load(quests: &mut Runtime, path: &Path) -> Result<(), Box<dyn std::error::Error>> {
    for change in quests.load(&serde_json::from_slice(&fs::read(path)?)?)? {
        println!("Since this save: {change}");
    }
    Ok(())
}
