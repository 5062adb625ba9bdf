//! A game at the command line.

mod journal;
mod narrate;
mod promises;
pub mod prompt;
mod remarks;
pub mod script;
mod speech;

use std::fs;
use std::path::{Path, PathBuf};

use oqf::playthrough::Line;
use oqf::{Change, Error, Pack, Runtime, Save, Text, Translator};
use oqf_build::report::printable;

use crate::failure::Failure;
use crate::{output, replace};
use promises::Promises;
use remarks::Remarks;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Prose,
    /// Nothing but events, in their wire form.
    Json,
}

pub struct Session {
    game: Runtime,
    style: Style,
    save_file: Option<PathBuf>,
    remarks: Remarks,
    promises: Promises,
    /// The promises and claims that the latest line broke.
    broken: Vec<String>,
    /// What is yet to be printed.
    screen: String,
}

impl Session {
    pub fn new(pack: &'static Pack, style: Style, save_file: Option<PathBuf>) -> Self {
        Self {
            game: Runtime::at_epoch(pack),
            style,
            save_file,
            remarks: Remarks::default(),
            promises: Promises::new(pack.table()),
            broken: Vec::new(),
            screen: String::new(),
        }
    }

    pub fn load(&mut self, path: &Path) -> Result<(), Failure> {
        let json = fs::read(path).map_err(|error| error.to_string());
        let changes = json.and_then(|json| {
            let (text, decoded) = oqf_build::files::decode(&json, 0);
            decoded.map_err(|finding| finding.message)?;
            self.restore(&text)
        });
        let failed = |cause| Failure::Failed(format!("cannot load {}: {cause}", path.display()));
        for change in changes.map_err(failed)? {
            output::note(&format!("since this save, {change}"));
        }
        self.tell_events();
        self.show_speech();
        Ok(())
    }

    /// Goes on in a new runtime.
    fn restore(&mut self, json: &str) -> Result<Vec<Change>, String> {
        let save: Save = serde_json::from_str(json).map_err(|error| error.to_string())?;
        let mut game = Runtime::at_epoch(self.game.pack());
        let changes = game.load(&save).map_err(|error| error.to_string())?;
        self.game = game;
        Ok(changes)
    }

    fn save(&self) -> Result<(), Failure> {
        let Some(path) = &self.save_file else {
            return Ok(());
        };
        let json = serde_json::to_string_pretty(&self.game.save());
        let json = json.map_err(|error| Failure::Failed(error.to_string()))?;
        replace::replace_all(&[(path.clone(), json + "\n")])
    }

    /// Plays a line and tells its events. If it came to nothing, it may say why.
    fn play(&mut self, line: &Line) -> Result<Option<String>, String> {
        if *line == Line::Reload {
            let json = serde_json::to_string(&self.game.save());
            self.restore(&json.map_err(|error| error.to_string())?)?;
        }
        self.broken = self.promises.before(&self.game, line);
        let result = self.game.play(line);
        self.broken.extend(self.promises.claims(&self.game));
        self.tell_events();
        if let Err(error @ Error::PackCounter) = result {
            return Ok(Some(format!("the line does nothing: {error}")));
        }
        let took_effect = result.map_err(|error| error.to_string())?;
        self.show_speech();
        Ok(self.remarks.on(&self.game, line, took_effect))
    }

    fn tell_events(&mut self) {
        while let Some(event) = self.game.next_event() {
            match self.style {
                Style::Json => self.screen += &output::defused(&format!("{}\n", event.wire())),
                Style::Prose => self.say(&format!("  {}", narrate::event(&self.game, &event))),
            }
        }
    }

    fn show_journal(&mut self) {
        if self.style == Style::Prose {
            for line in journal::lines(&self.game) {
                self.say(&line);
            }
        }
    }

    fn show_speech(&mut self) {
        for line in speech::lines(&self.game) {
            self.say(&line);
        }
    }

    fn say(&mut self, line: &str) {
        if self.style == Style::Prose {
            self.screen.extend([&*printable(line), "\n"]);
        }
    }

    fn flush(&mut self) -> Result<(), Failure> {
        if self.screen.is_empty() {
            return Ok(());
        }
        output::print(&std::mem::take(&mut self.screen))
    }
}

/// A text in the pack's source language.
fn words(game: &Runtime, text: Text) -> Text {
    Translator::new(game.pack()).translate(text)
}
