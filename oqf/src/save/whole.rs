//! Whole numbers, also as `1.0`: a save may have passed through a language that has only floats.

use alloc::collections::BTreeMap;
use alloc::string::String;
use core::fmt;

use serde::de::{self, Unexpected, Visitor};
use serde::{Deserialize, Deserializer};

pub(super) fn whole<'de, D: Deserializer<'de>, T: HoldsWholes>(from: D) -> Result<T, D::Error> {
    T::AsRead::deserialize(from).map(T::from_read)
}

pub(super) trait HoldsWholes {
    type AsRead: for<'de> Deserialize<'de>;

    fn from_read(read: Self::AsRead) -> Self;
}

pub(super) struct Whole<T>(T);

macro_rules! integers {
    ($($type:ty),*) => {$(
        impl HoldsWholes for $type {
            type AsRead = Whole<Self>;

            fn from_read(read: Whole<Self>) -> Self {
                read.0
            }
        }
    )*};
}

integers!(u32, i64);

impl<T: HoldsWholes> HoldsWholes for Option<T> {
    type AsRead = Option<T::AsRead>;

    fn from_read(read: Self::AsRead) -> Self {
        read.map(T::from_read)
    }
}

impl<T: HoldsWholes> HoldsWholes for BTreeMap<String, T> {
    type AsRead = BTreeMap<String, T::AsRead>;

    fn from_read(read: Self::AsRead) -> Self {
        read.into_iter()
            .map(|(key, it)| (key, T::from_read(it)))
            .collect()
    }
}

impl<'de, T: Deserialize<'de> + TryFrom<i64>> Deserialize<'de> for Whole<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        if !from.is_human_readable() {
            return T::deserialize(from).map(Whole);
        }
        let number = from.deserialize_any(AnyNumber)?;
        let refusal = |_| de::Error::invalid_value(Unexpected::Signed(number), &AnyNumber);
        T::try_from(number).map(Whole).map_err(refusal)
    }
}

struct AnyNumber;

impl Visitor<'_> for AnyNumber {
    type Value = i64;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a whole number that fits this field")
    }

    fn visit_i64<E>(self, number: i64) -> Result<i64, E> {
        Ok(number)
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<i64, E> {
        i64::try_from(number).map_err(|_| E::invalid_value(Unexpected::Unsigned(number), &self))
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<i64, E> {
        const EXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
        match number % 1.0 == 0.0 && number.abs() <= EXACT {
            true => Ok(number as i64),
            false => Err(E::invalid_value(Unexpected::Float(number), &self)),
        }
    }
}
