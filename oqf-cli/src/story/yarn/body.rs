//! The lines, options and commands of one Yarn node.

use super::Line;
use super::line::{self, Names, Parts};
use super::nesting::Nesting;
use crate::story::Fatal;
use crate::story::flow::{Branch, Effect, Flow};
use crate::story::notation::{emit, quoted, read_ext, read_tag_value, text, word};

struct Reader<'a> {
    flow: &'a mut Flow,
    /// The lines of the open `<<if>>`s, whose content is passed over.
    ifs: Vec<usize>,
    /// The lines of the open `<<once>>`s, each with whether it marks the options in it.
    onces: Vec<(usize, bool)>,
}

pub fn read(
    flow: &mut Flow,
    body: &[Line],
    names: &Names,
    speaker: Option<&str>,
) -> Result<(), Fatal> {
    let mut reader = Reader {
        flow,
        ifs: Vec::new(),
        onces: Vec::new(),
    };
    let mut nesting = Nesting::default();
    for (index, &(number, raw)) in body.iter().enumerate() {
        let line = raw.trim();
        reader.flow.warnings.line = number;
        if reader.skips(line) {
            continue;
        }
        let depth = nesting.enter(raw, reader.flow);
        if line.is_empty() || line.starts_with("//") {
            continue;
        }
        let option = line.strip_prefix("->");
        if line.starts_with("=>") {
            reader.flow.warnings.dropped("line-group", line);
            continue;
        }
        let parts = line::read(option.unwrap_or(line), &mut reader.flow.warnings);
        if option.is_some() {
            reader.option(depth, parts);
            continue;
        }
        for tag in &parts.tags {
            let is_shadow = tag.starts_with("shadow:");
            let construct = if is_shadow { "shadow" } else { "line-tag" };
            reader.flow.warnings.dropped(construct, tag);
        }
        if parts.words.is_empty() {
            let next = body.get(index + 1).map_or("", |next| next.1.trim());
            for command in parts.commands {
                reader.command(command, next.starts_with("->"));
            }
            continue;
        }
        for command in &parts.commands {
            let message = format!("`<<{command}>>` is dropped, so the line is always shown");
            reader.flow.warnings.add("condition", message);
        }
        let (speaker, words) = names.split(&parts, speaker);
        reader.flow.say(words).node.speaker = speaker.filter(|id| !id.is_empty()).map(text);
    }
    match (reader.ifs.first(), reader.onces.first()) {
        (Some(line), _) => Err(Fatal::new(*line, "this `<<if>>` has no `<<endif>>`")),
        (None, Some((line, _))) => Err(Fatal::new(*line, "this `<<once>>` has no `<<endonce>>`")),
        (None, None) => Ok(()),
    }
}

impl Reader<'_> {
    /// Whether the line is inside an `<<if>>`. A node cannot choose its next by a condition.
    fn skips(&mut self, line: &str) -> bool {
        let Some(&first) = self.ifs.first() else {
            return false;
        };
        let last = self.flow.warnings.line;
        match line
            .strip_prefix("<<")
            .map(|command| word(command.trim_start()).0)
        {
            Some("if") => self.ifs.push(last),
            Some("endif") => drop(self.ifs.pop()),
            _ => {}
        }
        if self.ifs.is_empty() {
            self.flow.warnings.line = first;
            let message =
                format!("the block that ends on line {last} is dropped, with all it holds");
            self.flow.warnings.add("if-block", message);
        }
        true
    }

    fn option(&mut self, depth: usize, parts: Parts) {
        let mut branch = Branch::default();
        branch.choice.text = text(parts.words);
        branch.choice.once = self.onces.last().is_some_and(|once| once.1);
        for command in parts.commands {
            let (mut name, mut rest) = word(command);
            if name == "once" {
                branch.choice.once = true;
                (name, rest) = word(rest);
            }
            match name {
                "if" => branch.guards.push(rest.to_owned()),
                "" => {}
                _ => self.flow.warnings.dropped("command", command),
            }
        }
        for tag in parts.tags {
            let ext = tag.strip_prefix("oqf_ext:").map(read_tag_value);
            if tag == "oqf_disabled" {
                branch.choice.show_disabled = true;
            } else if ext
                .and_then(|ext| read_ext(&ext, &mut branch.choice.ext))
                .is_none()
            {
                self.flow.warnings.dropped("line-tag", tag);
            }
        }
        self.flow.branch(depth, branch);
    }

    fn command(&mut self, command: &str, before_option: bool) {
        let line = self.flow.warnings.line;
        let (name, rest) = word(command);
        let is_kept = match name {
            "jump" | "detour" => {
                self.flow.jump(vec![rest.to_owned()]);
                if name == "detour" {
                    let message = "a detour is kept as a jump, which does not come back";
                    self.flow.warnings.add("command", message);
                }
                true
            }
            "stop" | "return" => {
                self.flow.end();
                true
            }
            "if" => {
                self.ifs.push(line);
                true
            }
            "once" => {
                self.once(rest, before_option);
                true
            }
            "endonce" => self.onces.pop().is_some(),
            "set" => self.set(rest).is_some(),
            "declare" => self.declare(rest).is_some(),
            "oqf_emit" => self.emit(rest).is_some(),
            "oqf_ext" => self.ext(rest).is_some(),
            _ => false,
        };
        if !is_kept {
            let construct = if name == "declare" {
                "declare"
            } else {
                "command"
            };
            self.flow
                .warnings
                .dropped(construct, &format!("<<{command}>>"));
        }
    }

    /// Around options, or at the start of an option's body, it makes them once-only.
    fn once(&mut self, condition: &str, before_option: bool) {
        self.onces.push((self.flow.warnings.line, before_option));
        match self.flow.chosen() {
            _ if before_option => {}
            Some(choice) => choice.once = true,
            None => {
                let message = "`<<once>>` is dropped, so its lines are shown every time";
                self.flow.warnings.add("command", message);
            }
        }
        if !condition.is_empty() {
            self.flow.warnings.dropped("condition", condition);
        }
    }

    fn set(&mut self, assignment: &str) -> Option<()> {
        let (name, value) = assigned(assignment).filter(|(name, _)| !name.is_empty())?;
        let flow = &mut *self.flow;
        let value = flow.variables.literal(value)?;
        let set = flow.variables.assign(name, value, &mut flow.warnings);
        flow.effect(Effect::Set(set));
        Some(())
    }

    fn declare(&mut self, declaration: &str) -> Option<()> {
        let (name, value) = assigned(declaration)?;
        let untyped = value.rsplit_once(" as ").map_or(value, |split| split.0);
        let variables = &mut self.flow.variables;
        let first = variables.literal(value).or(variables.literal(untyped));
        variables.hide(name);
        variables.declare(name, first?, self.flow.warnings.line);
        Some(())
    }

    fn emit(&mut self, arguments: &str) -> Option<()> {
        let (event, rest) = argument(arguments)?;
        let (payload, rest) = argument(rest)?;
        let item = emit(event, &payload).filter(|_| rest.is_empty())?;
        self.flow.effect(Effect::Emit(item));
        Some(())
    }

    fn ext(&mut self, arguments: &str) -> Option<()> {
        let (spelt, _) = quoted(arguments).filter(|(_, rest)| rest.is_empty())?;
        read_ext(&spelt, &mut self.flow.chosen()?.ext)
    }
}

/// The two sides of `$name to value` or `$name = value`.
fn assigned(assignment: &str) -> Option<(&str, &str)> {
    let (name, rest) = word(assignment.strip_prefix('$')?);
    Some((name, rest.strip_prefix('=').or(rest.strip_prefix("to "))?))
}

/// Splits off a command's argument, quoted or not. One that Yarn would evaluate has no value here.
fn argument(text: &str) -> Option<(String, &str)> {
    let (value, rest) = quoted(text).unwrap_or_else(|| {
        let (bare, rest) = text.split_once(' ').unwrap_or((text, ""));
        (bare.to_owned(), rest.trim_start())
    });
    (!value.contains("{$")).then_some((value, rest))
}
