//! Reads Ink: knots, stitches, the weave of choices and gathers, and diverts.

mod content;
mod head;
mod labels;
mod lines;
mod logic;
mod tags;
mod write;

use oqf_build::model::{Conversation, Path, Scalar};
pub use write::write;

use self::content::Content;
use self::head::{Head, bracketed_name, dashes};
use self::labels::{Uses, meanings, scoped};
use self::lines::Statement;
use super::flow::{Branch, Effect, Flow};
use super::link::{Dialect, link};
use super::notation::{is_word, read_identifier, text, word, write_identifier};
use super::{Fatal, Imported};

const DIALECT: Dialect = Dialect {
    jump: "divert",
    crossing: "cross-knot-divert",
    crossing_help: "`--join` makes the whole story one conversation",
    declaration: "variable",
    tidy: |line| {
        let words = line.split([' ', '\t']).filter(|word| !word.is_empty());
        words.collect::<Vec<_>>().join(" ")
    },
};

#[derive(Default)]
struct Reader {
    flow: Flow,
    uses: Uses,
    /// The file's name.
    story: String,
    /// Every knot is part of one conversation.
    join: bool,
    knot: String,
    stitch: String,
    /// Nothing but tags and declarations has followed the knot's header.
    at_top: bool,
    in_function: bool,
}

/// What stands before the first knot is a conversation called `name`; with `join`, all of it is.
pub fn read(source: &str, name: &str, join: bool) -> Result<Imported, Fatal> {
    let statements = statements(source)?;
    let mut reader = Reader {
        flow: Flow::new(),
        uses: Uses::of(&statements),
        story: name.to_owned(),
        join,
        at_top: true,
        ..Reader::default()
    };
    reader.begin_conversation(name.to_owned());
    reader.flow.label(String::new(), "start".to_owned());
    for statement in statements {
        reader.flow.warnings.line = statement.line;
        reader.statement(&statement.text)?;
    }
    reader.flow.end_block();
    reader.report_empty_knots();
    Ok(link(reader.flow, &DIALECT))
}

/// A choice's guards and text may go on over the lines that follow its label or a guard.
fn statements(source: &str) -> Result<Vec<Statement>, Fatal> {
    let (mut joined, mut lines) = (Vec::new(), lines::statements(source)?.into_iter());
    while let Some(mut statement) = lines.next() {
        while let Some(head) = Head::of(&statement.text).filter(Head::is_open) {
            let Some(next) = lines.next() else { break };
            // Straight after a label, Ink takes indented braces for text, as after an escape.
            let is_text = head.guards.is_empty() && next.is_indented;
            statement
                .text
                .extend([if is_text { "\\ " } else { " " }, &next.text]);
        }
        joined.push(statement);
    }
    Ok(joined)
}

impl Reader {
    fn begin_conversation(&mut self, id: String) {
        self.flow.begin_conversation(Conversation {
            id: text(id),
            ..Conversation::default()
        });
    }

    fn report_empty_knots(&mut self) {
        let mut has_lines = vec![false; self.flow.conversations.len()];
        for beat in &self.flow.beats {
            has_lines[beat.conversation] = true;
        }
        // The first is what stands above every knot.
        for ((.., line), has_lines) in self.flow.conversations.iter().zip(has_lines).skip(1) {
            if !has_lines {
                self.flow.warnings.line = *line;
                let message = "this knot has no line or choice, and is dropped";
                self.flow.warnings.add("empty-knot", message);
            }
        }
    }

    fn statement(&mut self, line: &str) -> Result<(), Fatal> {
        if line.starts_with("==") {
            return self.knot(line.trim_matches(['=', ' ', '\t']));
        }
        if self.in_function {
            // Declarations hold for the whole story, wherever they stand.
            if matches!(word(line).0, "VAR" | "CONST" | "LIST") {
                logic::statement(&mut self.flow, line);
            }
            return Ok(());
        }
        if let Some(header) = line.strip_prefix('=').map(str::trim_start) {
            return self.stitch(header);
        }
        let line = self.gather(line)?;
        if let Some(head) = Head::of(line) {
            self.choice(head)?;
        } else if logic::statement(&mut self.flow, line) {
            self.at_top &= !line.starts_with('~');
        } else {
            let content = content::read(line, false, &mut self.flow.warnings);
            self.text(content);
        }
        Ok(())
    }

    fn knot(&mut self, header: &str) -> Result<(), Fatal> {
        let (first, rest) = word(header);
        self.in_function = first == "function" && !word(rest).0.is_empty();
        if self.in_function {
            if word(rest).0 != "oqf_emit" {
                self.flow.warnings.dropped("function", header);
            }
            return Ok(());
        }
        // A story that opens with a knot starts there.
        if !(self.join && self.at_top && self.knot.is_empty()) {
            self.flow.end_block();
        }
        (self.knot, self.at_top) = (self.name(header)?, true);
        self.stitch.clear();
        let mut block = read_identifier(&self.knot);
        if !self.join {
            self.begin_conversation(std::mem::replace(&mut block, "start".to_owned()));
        }
        self.label(self.knot.clone(), block)
    }

    fn stitch(&mut self, header: &str) -> Result<(), Fatal> {
        // A knot that opens with a stitch starts there.
        if !std::mem::take(&mut self.at_top) {
            self.flow.end_block();
        }
        self.stitch = self.name(header)?;
        let label = scoped(&[&self.knot, &self.stitch]);
        self.label(label, self.block(&self.stitch))
    }

    fn name(&mut self, header: &str) -> Result<String, Fatal> {
        let (name, parameters) = word(header);
        if name.is_empty() || !(parameters.is_empty() || parameters.starts_with('(')) {
            let message = "the name of a knot or stitch is one word of letters, digits and `_`";
            return Err(Fatal::new(self.flow.warnings.line, message));
        }
        if !parameters.is_empty() {
            self.flow.warnings.dropped("function", parameters);
            let names = parameters.split(|char| !is_word(char));
            names.for_each(|name| self.flow.variables.hide(name));
        }
        Ok(name.to_owned())
    }

    /// What nodes are named after, under a stitch or label of the current knot.
    fn block(&self, name: &str) -> String {
        match self.join && !self.knot.is_empty() {
            true => format!("{}_{}", read_identifier(&self.knot), read_identifier(name)),
            false => read_identifier(name),
        }
    }

    fn label(&mut self, label: String, block: String) -> Result<(), Fatal> {
        // In a guard, the name counts visits.
        self.flow
            .variables
            .hide(label.rsplit('.').next().unwrap_or(""));
        let taken = self.declared_twice(&label);
        self.flow.label(label, block).then_some(()).ok_or(taken)
    }

    fn declared_twice(&self, label: &str) -> Fatal {
        Fatal::new(
            self.flow.warnings.line,
            format!("`{label}` is declared twice"),
        )
    }

    /// Takes a gather, if there is one, off the start of a line.
    fn gather<'a>(&mut self, line: &'a str) -> Result<&'a str, Fatal> {
        let (depth, line) = dashes(line);
        if depth == 0 {
            return Ok(line);
        }
        self.at_top = false;
        self.flow.close_menus(depth);
        if depth > self.flow.open_menus() + 1 {
            let message = "this gather is deeper than the choices around it; Ink may skip choices \
                           after it, which are all kept";
            self.flow.warnings.add("nested-gather", message);
        }
        let Some((name, rest)) = bracketed_name(line) else {
            return Ok(line);
        };
        self.label(scoped(&[&self.knot, &self.stitch, name]), self.block(name))?;
        self.weave_point(name);
        Ok(rest)
    }

    /// Finishes the label of a gather or a choice, which stands here.
    fn weave_point(&mut self, name: &str) {
        self.flow.variables.hide(name);
        let label = scoped(&[&self.knot, &self.stitch, name]);
        // The whole knot can reach it by its name alone, unless that means something nearer.
        let short = scoped(&[&self.knot, "*", name]);
        let short = self.flow.alias(short.clone()).then_some(short);
        let flag = format!("flag.seen.{}", scoped(&[&self.story, &label]));
        if !self.uses.is_tested(name) || Path::parse(&flag).is_err() {
            return;
        }
        let Flow {
            variables,
            warnings,
            visited,
            ..
        } = &mut self.flow;
        let variable = write_identifier(&flag);
        visited.extend(
            short
                .into_iter()
                .chain([label])
                .map(|it| (it, variable.clone())),
        );
        let set = variables.assign(&variable, Scalar::Bool(true), warnings);
        self.flow.effect(Effect::Set(set));
    }

    fn choice(&mut self, head: Head) -> Result<(), Fatal> {
        self.at_top = false;
        let rest = head.rest;
        let mut branch = Branch {
            guards: head.guards,
            ..Branch::default()
        };
        let is_entered = head.label.is_some_and(|name| self.uses.is_entered(name));
        if let Some(name) = head.label.filter(|_| is_entered && head.once) {
            // A divert to a choice spends it too.
            branch.guards.push(format!("not {name}"));
            self.uses.test(name);
        }
        for name in branch.guards.iter().flat_map(|guard| labels::names(guard)) {
            let labels = meanings(&self.knot, &self.stitch, name);
            branch.labels.insert(name.to_owned(), labels);
        }
        let mut content = content::read(rest, true, &mut self.flow.warnings);
        let [before, inside, after] = std::mem::take(&mut content.parts);
        let shown = format!("{before}{inside}");
        branch.choice.text = text(shown.trim_matches([' ', '\t']));
        branch.choice.once = head.once;
        content
            .tags
            .retain(|tag| !tags::of_choice(&mut branch.choice, &tag.text));
        if branch.choice.text.is_empty() && (rest == "[]" || !rest.contains('[')) {
            let message = "a choice with no text is taken when no other is left; it is dropped";
            self.flow.warnings.add("fallback-choice", message);
            branch.is_dropped = true;
        }
        self.flow.branch(head.depth, branch);
        if let Some(name) = head.label {
            let label = scoped(&[&self.knot, &self.stitch, name]);
            if !self.flow.alias(label.clone()) {
                return Err(self.declared_twice(&label));
            }
            if is_entered {
                self.flow.share_body();
            }
            self.weave_point(name);
        }

        let printed = before + &after;
        let prints = !printed.trim().is_empty();
        for tag in &content.tags {
            if !(prints && tag.part != 1 && tags::of_node(&mut self.flow.pending, &tag.text)) {
                self.flow.warnings.dropped("tag", tag.text.trim());
            }
        }
        if prints {
            let beat = self.flow.echo(&printed);
            (beat.joins_next, beat.runs_on) = (content.joins_next, content.divert.is_some());
        } else if content.divert.is_none() {
            self.flow.break_line();
        }
        content.divert.into_iter().for_each(|to| self.divert(to));
        Ok(())
    }

    fn text(&mut self, content: Content) {
        let [mut words, ..] = content.parts;
        let prints = !words.trim().is_empty() || content.joins_previous;
        self.at_top &= !prints;
        let heads_conversation = self.at_top && (self.knot.is_empty() || !self.join);
        for tag in content.tags.iter().map(|tag| tag.text.trim()) {
            let is_known = tags::of_document(&mut self.flow, tag)
                || heads_conversation && tags::of_conversation(&mut self.flow, tag)
                || tags::of_node(&mut self.flow.pending, tag);
            if !is_known {
                self.flow.warnings.dropped("tag", tag);
            }
        }
        if prints {
            if content.divert.is_some() && !content.joins_next {
                words.push(' ');
            }
            let beat = self.flow.say(&words);
            beat.joins_previous = content.joins_previous;
            (beat.joins_next, beat.runs_on) = (content.joins_next, content.divert.is_some());
        }
        content.divert.into_iter().for_each(|to| self.divert(to));
    }

    fn divert(&mut self, divert: &str) {
        self.at_top = false;
        let target = divert["->".len()..].trim();
        if target.starts_with("->") {
            let message = "a tunnel's return ends the conversation";
            self.flow.warnings.add("tunnel", message);
            return self.flow.end();
        }
        // All but the last of `-> a -> b` are tunnels, which come back.
        let (tunnels, target) = target.rsplit_once("->").unwrap_or(("", target));
        if !tunnels.is_empty() {
            self.flow
                .warnings
                .dropped("tunnel", &format!("-> {tunnels}->"));
        }
        let (name, arguments) = target.split_at(target.find('(').unwrap_or(target.len()));
        if !arguments.is_empty() {
            self.flow.warnings.dropped("function", arguments);
        }
        match name.trim() {
            "" => {}
            "END" | "DONE" => self.flow.end(),
            name => self.flow.jump(meanings(&self.knot, &self.stitch, name)),
        }
    }
}
