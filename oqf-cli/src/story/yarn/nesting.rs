//! Which option a line belongs to, by the rules of Yarn Spinner's own lexer.
//!
//! Every line counts, blank ones and comments too, so an empty line ends all open bodies.

use crate::story::flow::Flow;

const TAB_WIDTH: usize = 8;

#[derive(Default)]
pub struct Nesting {
    /// The indentation of the first line of each open body.
    bodies: Vec<usize>,
    /// The indentation of the line before, if that was an option.
    option: Option<usize>,
    /// The indentation of the outermost body that a blank line or a comment has just ended.
    cut_short: Option<usize>,
}

impl Nesting {
    /// Closes the groups of options that this line ends, and returns how many bodies it is in.
    pub fn enter(&mut self, raw: &str, flow: &mut Flow) -> usize {
        let width = |char| if char == '\t' { TAB_WIDTH } else { 1 };
        let indent = raw
            .chars()
            .take_while(|c| c.is_whitespace())
            .map(width)
            .sum();
        let line = raw.trim();
        let option = self.option.take();
        if option.is_some_and(|option| indent > option) {
            self.bodies.push(indent);
        }
        let mut ended = None;
        while let Some(body) = self.bodies.pop_if(|body| indent < *body) {
            ended = Some(body);
        }
        let depth = self.bodies.len();
        let ends_group = if line.is_empty() || line.starts_with("//") {
            self.cut_short = ended.or(self.cut_short);
            line.is_empty()
                && (option.is_some() && ended.is_none() || ended.is_some() && depth == 0)
        } else {
            if self.cut_short.take().is_some_and(|body| indent >= body) {
                let message =
                    "the blank line or comment above ends the option that this line seems to be in";
                flow.warnings.add("indentation", message);
            }
            self.option = line.starts_with("->").then_some(indent);
            self.option.is_none()
        };
        flow.close_menus(depth + usize::from(!ends_group));
        depth
    }
}
