//! Tokens that make rustc say something.

use proc_macro::{Group, Literal, Span, TokenStream, TokenTree};

pub fn code(source: &str) -> TokenStream {
    source.parse().expect("the compiler writes valid Rust")
}

pub fn error(message: &str, span: Span) -> TokenStream {
    let message = Literal::string(message);
    placed(code(&format!("::core::compile_error!({message});")), span)
}

/// Stable Rust lets a macro warn only through a deprecation. The levels are set here so that the
/// game's own lints neither hide the warning nor turn it into an error, as with a build script.
pub fn warning(name: &str, message: &str, span: Span) -> TokenStream {
    let (name, note) = (
        name.replace('-', "_"),
        Literal::string(&format!("\n{message}")),
    );
    let source = format!(
        "#[warn(warnings, deprecated)] #[allow(non_upper_case_globals)]
        const _: () = {{ #[deprecated(note = {note})] const {name}: () = (); {name} }};"
    );
    placed(code(&source), span)
}

fn placed(stream: TokenStream, span: Span) -> TokenStream {
    let place = |token| {
        let mut token = match token {
            TokenTree::Group(group) => {
                Group::new(group.delimiter(), placed(group.stream(), span)).into()
            }
            token => token,
        };
        token.set_span(span);
        token
    };
    stream.into_iter().map(place).collect()
}
