//! Imported stories, played by our runtime, against what their own runtimes were recorded to say.

use std::cell::RefCell;
use std::collections::HashMap;
use std::fs;

use oqf::{ConversationId, Pack, Runtime};
use oqf_build::pipeline::{Options, compile_files};

use crate::Folder;
use crate::paths::{MAX_CHOICES, Turn, all_paths};
use crate::stories::{STORIES, story};

/// The story's pack, and the conversation that is named after its file.
fn imported(name: &str) -> (&'static Pack, ConversationId) {
    let (stem, _) = name.split_once('.').unwrap();
    let script = story(name);
    let join = if script.contains("`--join`") {
        " --join"
    } else {
        ""
    };
    let run = Folder::with(&[(name, &script)]).ok(&format!("import {name} --to json{join}"));
    let is_harmless = |warning: &str| warning.contains("is kept as `flag.");
    assert!(run.stderr.lines().all(is_harmless), "{}", run.stderr);
    // The scripts' runtimes know nothing of an actor who says the lines that name no speaker.
    let mut document: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
    for conversation in document["conversations"].as_array_mut().unwrap() {
        conversation.as_object_mut().unwrap().remove("actor");
    }
    let files = [("story.json", document.to_string())];
    let pack = Pack::load(compile_files(&files, &Options::default()).table).unwrap();
    (pack, pack.find(stem).unwrap())
}

/// Reads up to the next choice or the end. Returns the indices of the choices too.
fn listen(game: &mut Runtime) -> (Turn, Vec<usize>) {
    let (mut turn, mut indices) = (Turn::default(), Vec::new());
    while let Some(speech) = game.speech().filter(|_| indices.is_empty()) {
        match (speech.speaker, speech.text.stored()) {
            (_, "") => {}
            (Some(speaker), text) => turn.lines.push(format!("{speaker}: {text}")),
            (None, text) => turn.lines.push(text.to_owned()),
        }
        for choice in speech.choices.iter().filter(|choice| choice.enabled) {
            turn.choices.push(choice.text.stored().to_owned());
            indices.push(choice.index);
        }
        game.advance().unwrap();
    }
    (turn, indices)
}

fn assert_plays_as_recorded(name: &str) {
    let (pack, conversation) = imported(name);
    // For each state that offers a choice, the fewest choices that lead to it.
    let depths = RefCell::new(HashMap::new());
    let ours = all_paths(&|path| {
        let mut game = Runtime::at_epoch(pack);
        game.start_conversation(conversation).unwrap();
        let (mut turn, mut indices) = listen(&mut game);
        for &position in path {
            game.choose(indices[position]).unwrap();
            (turn, indices) = listen(&mut game);
        }
        game.events().for_each(drop);
        if !indices.is_empty() {
            let mut depths = depths.borrow_mut();
            let least = depths
                .entry(format!("{:?}", game.save()))
                .or_insert(usize::MAX);
            *least = path.len().min(*least);
        }
        turn
    });
    let recorded = story(&format!("{name}.paths"));
    let differs = ours.lines().zip(recorded.lines()).find(|(a, b)| a != b);
    assert!(ours == recorded, "{name}: {differs:?}");
    assert!(
        depths.into_inner().values().all(|&it| it < MAX_CHOICES),
        "{name} has a state whose choices no recorded path takes"
    );
}

#[test]
fn every_story_plays_as_its_own_runtime_does() {
    let files = fs::read_dir(STORIES).unwrap();
    let names = files.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let is_script = |name: &String| name.ends_with(".ink") || name.ends_with(".yarn");
    let scripts: Vec<_> = names.filter(is_script).collect();
    assert!(!scripts.is_empty());
    scripts.iter().for_each(|it| assert_plays_as_recorded(it));
}
