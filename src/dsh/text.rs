//! A JSON string as JavaScript writes it.

use serde::de::{Deserialize, Deserializer, Error, Visitor};
use std::fmt;

/// Cutting a string inside an emoji leaves half a surrogate pair, which `String` would reject with its whole record.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Text(pub String);

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Lossy;

        impl Visitor<'_> for Lossy {
            type Value = Text;

            fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
                out.write_str("a string")
            }

            fn visit_bytes<E: Error>(self, bytes: &[u8]) -> Result<Text, E> {
                Ok(Text(
                    encoding_rs::UTF_8
                        .decode_without_bom_handling(bytes)
                        .0
                        .into_owned(),
                ))
            }
        }

        deserializer.deserialize_bytes(Lossy)
    }
}
