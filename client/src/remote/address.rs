//! Reads a server's address.

use http::Uri;
use url::Url;

use super::RemoteError;

/// Errors do not repeat the address, which might hold a password.
pub(crate) fn parse(address: &str) -> Result<Uri, RemoteError> {
    let bad = |cause: &dyn ToString| RemoteError::BadAddress(cause.to_string());

    let address = address.trim();
    let scheme = if address.contains("://") { "" } else { "http://" };
    let url = Url::parse(&format!("{scheme}{address}")).map_err(|cause| bad(&cause))?;
    if !["http", "https"].contains(&url.scheme()) {
        return Err(bad(&format!(
            "its scheme is {}, and only http and https are supported",
            url.scheme()
        )));
    }
    if !url.username().is_empty() || url.password().is_some() {
        return Err(bad(&"it holds a user name or password, where a token is set separately"));
    }
    if url.path() != "/" || url.query().is_some() || url.fragment().is_some() {
        return Err(bad(&"it has a path, query or fragment after the host and port"));
    }
    Uri::try_from(String::from(url)).map_err(|cause| bad(&cause))
}
