//! What a roster's columns are called, give or take case and punctuation. Of several, the first here is taken.

#[rustfmt::skip]
pub const LOGIN: &[&str] = &[
    "Login", "SIS Login ID", "Login ID", "Username", "NetID", "Anmeldename", "Benutzername", "Nom d'utilisateur",
    "Nombre de usuario", "Gebruikersnaam",
];

/// Under any other title, a column of addresses is known by what it holds.
pub const EMAIL: &[&str] = &["Email", "Email address", "Student email", "Mail", "E-Mail-Adresse"];

#[rustfmt::skip]
pub const SCHOOL_ID: &[&str] = &[
    "SIS User ID", "SIS ID", "ID number", "Student ID", "Student number", "School ID", "SID", "ID-Nummer",
    "Matrikelnummer", "Numéro d'identification", "Número de ID",
];

pub const FULL_NAME: &[&str] =
    &["Full name", "Name", "Student name", "Student", "Vollständiger Name", "Nom complet", "Nombre completo"];

pub const GIVEN_NAME: &[&str] =
    &["First name", "Given name", "Forename", "First", "Vorname", "Prénom", "Nombre", "Nome", "Voornaam", "Имя"];

/// Looked for only beside a given name, where a plain `Name` is the family's.
#[rustfmt::skip]
pub const FAMILY_NAME: &[&str] = &[
    "Last name", "Surname", "Family name", "Last", "Nachname", "Nom de famille", "Nom", "Apellidos", "Apellido",
    "Cognome", "Sobrenome", "Achternaam", "Фамилия", "Name",
];

/// How a line under the people may begin.
pub const FOOTER: &[&str] = &["Total", "Totals", "Sum", "Count", "Average"];
