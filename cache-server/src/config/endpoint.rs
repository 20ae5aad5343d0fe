//! The address of a service that the server calls.

use std::{fmt, str::FromStr};

use http::Uri;
use serde::Deserialize;

/// An `http` or `https` URL with no path.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Endpoint(Uri);

impl Endpoint {
    pub(crate) fn is_https(&self) -> bool {
        self.0.scheme_str() == Some("https")
    }
}

impl FromStr for Endpoint {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let is_usable =
            |url: &Uri| matches!(url.scheme_str(), Some("http" | "https")) && url.path() == "/";
        let url = text.parse().ok().filter(is_usable);
        url.map(Self).ok_or("it has to start with http:// or https:// and have no path")
    }
}

impl TryFrom<String> for Endpoint {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl fmt::Display for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
