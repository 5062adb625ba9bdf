//! Records every path through each script in `fixtures/stories`, as its own runtime plays it.
//!
//! The workspace's tests hold imported stories to the `.paths` files that this writes.

#[path = "../../../oqf-cli/tests/strings/paths.rs"]
mod paths;

use std::ffi::OsStr;
use std::fs;
use std::path::Path;
use std::process::Command;

use bladeink::story::Story;
use paths::{Turn, all_paths};
use yarnspinner::prelude::*;
use yarnspinner::runtime::{MemoryVariableStorage, StringTableTextProvider};

fn main() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/stories");
    for entry in fs::read_dir(folder).unwrap() {
        let file = entry.unwrap().path();
        if let Some(language @ ("ink" | "yarn")) = file.extension().and_then(OsStr::to_str) {
            let record = file.with_extension(format!("{language}.paths"));
            fs::write(record, paths_of(&file)).unwrap();
        }
    }
}

/// A story starts at the knot or node that is named after its file. Failing that, Ink starts at
/// its top; and Yarn prefers the first node whose `title` is followed by the tag `oqf_start`.
fn paths_of(file: &Path) -> String {
    let source = fs::read_to_string(file).unwrap();
    let start = file.file_stem().unwrap().to_str().unwrap();
    if file.extension().is_some_and(|extension| extension == "ink") {
        let compiled = compile_ink(file);
        let knot = source.contains(&format!("== {start} ==")).then_some(start);
        all_paths(&|path| play_ink(&compiled, knot, path))
    } else {
        let tagged = source.split_once("\ntags: oqf_start");
        let start = tagged.map_or(start, |(before, _)| before.rsplit(' ').next().unwrap());
        let (file_name, source) = (start.to_owned(), source.clone());
        let mut compiler = YarnCompiler::new();
        let compiled = compiler
            .add_file(YarnFile { file_name, source })
            .compile()
            .unwrap();
        all_paths(&|path| play_yarn(&compiled, start, path))
    }
}

/// With inkjs, whose compiler is a port of inkle's own. bladeink's reads guards differently.
fn compile_ink(file: &Path) -> String {
    let compiled = tempfile::NamedTempFile::new().unwrap();
    let status = Command::new("npx")
        .args(["--yes", "--package=inkjs@2.4.0", "inkjs-compiler", "-o"])
        .args([compiled.path(), file])
        .status();
    assert!(status.unwrap().success());
    let json = fs::read_to_string(compiled).unwrap();
    json.trim_start_matches('\u{feff}').to_owned()
}

fn play_ink(compiled: &str, knot: Option<&str>, path: &[usize]) -> Turn {
    let mut story = Story::new(compiled).unwrap();
    story.set_allow_external_function_fallbacks(true);
    if let Some(knot) = knot {
        story.choose_path_string(knot, true, None).unwrap();
    }
    let mut path = path.iter();
    loop {
        let mut lines = Vec::new();
        while story.can_continue() {
            let line = story.cont().unwrap();
            let tags = story.get_current_tags().unwrap();
            match tags.iter().find_map(|tag| tag.strip_prefix("speaker: ")) {
                _ if line.trim().is_empty() => {}
                Some(speaker) => lines.push(format!("{speaker}: {}", line.trim())),
                None => lines.push(line.trim().to_owned()),
            }
        }
        let Some(index) = path.next() else {
            let choices = story.get_current_choices();
            let choices = choices.iter().map(|choice| choice.text.clone()).collect();
            return Turn { lines, choices };
        };
        story.choose_choice_index(*index).unwrap();
    }
}

fn play_yarn(compiled: &Compilation, start: &str, path: &[usize]) -> Turn {
    let mut texts = StringTableTextProvider::new();
    let table = compiled.string_table.iter();
    texts.extend_base_language(table.map(|(id, info)| (id.clone(), info.text.clone())));
    let mut dialogue = Dialogue::new(Box::new(MemoryVariableStorage::new()), Box::new(texts));
    dialogue.add_program(compiled.program.clone().unwrap());
    dialogue.set_node(start).unwrap();
    let (mut path, mut turn) = (path.iter(), Turn::default());
    loop {
        for event in dialogue.continue_().unwrap() {
            match event {
                DialogueEvent::Line(line) => turn.lines.push(line.text),
                DialogueEvent::Options(mut options) => {
                    options.retain(|option| option.is_available);
                    let Some(index) = path.next() else {
                        turn.choices = options.into_iter().map(|option| option.line.text).collect();
                        return turn;
                    };
                    dialogue.set_selected_option(options[*index].id).unwrap();
                    turn = Turn::default();
                }
                DialogueEvent::DialogueComplete => return turn,
                _ => {}
            }
        }
    }
}
