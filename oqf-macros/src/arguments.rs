//! The arguments of `include_quests!`.

use oqf_build::pipeline::Keep;
use proc_macro::{Delimiter, Span, TokenStream, TokenTree};

pub struct Arguments {
    pub paths: Vec<String>,
    pub strict: bool,
    pub keep: Keep,
    /// The path of the runtime crate, if it is not `::oqf`.
    pub runtime: Option<TokenStream>,
    /// The first path, where findings are reported.
    pub span: Span,
}

const USAGE: &str = "expected a path in quotes, `strict`, `playthroughs` or \
    `crate = path::to::oqf`, as in `include_quests!(\"quests\", strict)`";

impl Arguments {
    pub fn parse(input: TokenStream) -> Result<Self, (Span, &'static str)> {
        let mut arguments = Self {
            paths: Vec::new(),
            strict: false,
            keep: Keep::Findings,
            runtime: None,
            span: Span::call_site(),
        };
        let tokens = flatten(input);
        for argument in tokens.split(|token| token.to_string() == ",") {
            match argument {
                [] => {}
                [TokenTree::Literal(literal)] => {
                    let path = litrs::StringLit::parse(literal.to_string());
                    let path = path.map_err(|_| (literal.span(), USAGE))?;
                    if arguments.paths.is_empty() {
                        arguments.span = literal.span();
                    }
                    arguments.paths.push(path.value().to_owned());
                }
                [word] if word.to_string() == "strict" => arguments.strict = true,
                [word] if word.to_string() == "playthroughs" => arguments.keep = Keep::Playthroughs,
                [word, equals, path @ ..]
                    if word.to_string() == "crate"
                        && equals.to_string() == "="
                        && !path.is_empty() =>
                {
                    arguments.runtime = Some(path.iter().cloned().collect());
                }
                [first, ..] => return Err((first.span(), USAGE)),
            }
        }
        if arguments.paths.is_empty() {
            return Err((Span::call_site(), USAGE));
        }
        Ok(arguments)
    }
}

/// Opens the invisible groups that `macro_rules!` puts around what it passes on.
fn flatten(stream: TokenStream) -> Vec<TokenTree> {
    let open = |token| match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::None => flatten(group.stream()),
        token => vec![token],
    };
    stream.into_iter().flat_map(open).collect()
}
