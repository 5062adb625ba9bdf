//! The wall clock of a time zone.

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Zone {
    /// This many milliseconds ahead of UTC.
    Fixed(i64),
    #[cfg(feature = "jiff")]
    Ruled(jiff::tz::TimeZone),
}

impl Zone {
    /// The wall clock at an instant, as milliseconds since it read 1970-01-01 00:00.
    pub fn wall(&self, instant: i64) -> i64 {
        instant + self.offset(instant)
    }

    /// The first instant from `from` on at which the wall clock reads `wall` or later. A time that
    /// the clock skips comes at the jump, and one that it shows twice comes the first time.
    pub fn reaches(&self, wall: i64, mut from: i64) -> i64 {
        loop {
            let unshifted = (wall - self.offset(from)).max(from);
            match self.next_shift(from) {
                Some(shift) if shift <= unshifted => from = shift,
                _ => return unshifted,
            }
        }
    }

    #[cfg_attr(not(feature = "jiff"), expect(unused_variables))]
    fn offset(&self, instant: i64) -> i64 {
        match self {
            Zone::Fixed(offset) => *offset,
            #[cfg(feature = "jiff")]
            Zone::Ruled(zone) => i64::from(zone.to_offset(timestamp(instant)).seconds()) * 1000,
        }
    }

    /// When the offset next changes.
    #[cfg_attr(not(feature = "jiff"), expect(unused_variables))]
    pub fn next_shift(&self, after: i64) -> Option<i64> {
        match self {
            Zone::Fixed(_) => None,
            #[cfg(feature = "jiff")]
            Zone::Ruled(zone) => {
                let shift = zone.following(timestamp(after)).next()?;
                Some(shift.timestamp().as_millisecond()).filter(|&shift| shift > after)
            }
        }
    }
}

/// Past the years that jiff knows, a zone keeps its last offset.
#[cfg(feature = "jiff")]
fn timestamp(instant: i64) -> jiff::Timestamp {
    let end = if instant < 0 {
        jiff::Timestamp::MIN
    } else {
        jiff::Timestamp::MAX
    };
    jiff::Timestamp::from_second(instant.div_euclid(1000)).unwrap_or(end)
}
