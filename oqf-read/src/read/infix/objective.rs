//! The grammar of objectives.

use oqf::ObjectiveKind;

use super::token::{Token, Tokens};
use super::{Rule, advice};
use crate::model::{Detail, Objective, Spanned, Text};
use crate::parse_error::Parsed;
use crate::read::words;

impl Tokens<'_> {
    pub(super) fn rule(&mut self) -> Parsed<Rule> {
        let Some(kind) = self.objective_kind() else {
            advice::refuse_unknown_kind(self)?;
            return Ok((None, Some(self.whole_condition()?)));
        };
        let objective = self.objective(kind)?;
        let condition = match self.token {
            Token::End => None,
            Token::And => {
                self.advance()?;
                Some(self.whole_condition()?)
            }
            _ => {
                let wanted = "`and` or the end of the objective";
                return Err(advice::in_objective(self, kind, wanted));
            }
        };
        Ok((Some(objective), condition))
    }

    pub(super) fn objective_kind(&self) -> Option<ObjectiveKind> {
        let word = self.word();
        if word.len() > "interact".len() {
            return None;
        }
        ObjectiveKind::from_word(word)
            .or_else(|| ObjectiveKind::from_word(&word.to_ascii_lowercase()))
    }

    fn objective(&mut self, kind: ObjectiveKind) -> Parsed<Objective> {
        let kind_span = self.span();
        self.advance()?;
        if !matches!(self.token, Token::Word) {
            let wanted = format!("an id after `{kind}`");
            return Err(advice::in_objective(self, kind, &wanted));
        }
        let subject = self.text();
        let detail = if kind == ObjectiveKind::Custom {
            Detail::Args(self.args())
        } else {
            self.advance()?;
            self.detail(kind)?
        };
        if let Detail::Dialogue(conversation) = &detail {
            advice::refuse_preposition(&subject, conversation)?;
        }
        Ok(Objective {
            kind: Spanned::new(kind, kind_span),
            subject,
            detail,
        })
    }

    fn detail(&mut self, kind: ObjectiveKind) -> Parsed<Detail> {
        use ObjectiveKind::{Collect, Event, Kill, Talk};
        let detail = match (kind, self.token) {
            (Kill | Collect | Event, Token::Number) => {
                let count = words::count(self.number()?, self.span())?;
                Detail::Count(Spanned::new(count, self.span()))
            }
            (Kill | Collect | Event, Token::Word) if self.word().starts_with('$') => {
                Detail::CountParam(self.text())
            }
            (Talk, Token::Word) => Detail::Dialogue(self.text()),
            _ => return Ok(Detail::None),
        };
        self.advance()?;
        Ok(detail)
    }

    fn args(&mut self) -> Vec<Text> {
        let mut args = Vec::new();
        loop {
            self.advance_over_anything();
            match self.token {
                Token::Word => args.push(self.text()),
                _ => return args,
            }
        }
    }

    fn text(&self) -> Text {
        Text::new(self.word(), self.span())
    }
}
