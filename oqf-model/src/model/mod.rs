//! What quest files mean, whatever their spelling, with the place of every part.
//!
//! Spans take no part in equality, so two spellings of one document are equal.

mod condition;
mod counters;
mod dialogue;
mod effect;
mod gives;
mod graph;
mod homes;
mod list;
mod longhand;
mod pack;
mod path;
mod quest;
mod span;
mod value;
mod world;

pub use condition::{Condition, Expr};
pub use counters::{Counters, Declaration, split_counter};
pub use dialogue::*;
pub use effect::*;
pub use graph::{Graph, Target};
pub use homes::{Homes, OwnName, split_topic};
pub use list::List;
pub use pack::{Locale, Pack};
pub use path::{Path, PathError};
pub use quest::*;
pub use span::{FileId, Span, Spanned, Text};
pub use value::{Ext, ExtValue, Map, Scalar};
pub use world::*;
