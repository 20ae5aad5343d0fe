//! Reads a server's address.

use url::Url;

/// One spelling for all the ways to type an address.
///
/// Errors do not repeat the address, which might hold a password.
pub(crate) fn plain_address(address: &str) -> Result<String, String> {
    if !cfg!(feature = "remote") {
        return Err("this program was built without Preheat's remote client".into());
    }
    let address = address.trim();
    let scheme = if address.contains("://") { "" } else { "http://" };
    let cause = match Url::parse(&format!("{scheme}{address}")) {
        Err(cause) => cause.to_string(),
        Ok(url) if !["http", "https"].contains(&url.scheme()) => {
            format!("its scheme is {}, and only http and https are supported", url.scheme())
        }
        Ok(url) if !url.username().is_empty() || url.password().is_some() => {
            "it holds a user name or password, where a token is set separately".into()
        }
        Ok(url) if url.path() != "/" || url.query().is_some() || url.fragment().is_some() => {
            "it has a path, query or fragment after the host and port".into()
        }
        Ok(url) => return Ok(url.into()),
    };
    Err(format!("the server's address is not of the form http[s]://HOST:PORT: {cause}"))
}
