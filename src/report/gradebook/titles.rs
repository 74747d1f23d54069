//! What columns are called. Moodle writes in the teacher's language, so its columns are also found by their place.

/// Columns that may hold what a student's folder is named after. So may any with `GitHub` in its title.
pub const ACCOUNT: &[&str] =
    &["SIS User ID", "SIS Login ID", "Integration ID", "Email address", "Email", "ID number", "Username", "Login"];

pub const NAME: &[&str] = &["Student", "Student Name", "Last Name", "First Name", "Full name", "Name"];

pub const GROUP: &[&str] = &[
    "Group",
    "Group name",
    "Team",
    "Gruppe",
    "Groupe",
    "Grupo",
    "Gruppo",
    "Groep",
    "Grup",
    "Grupp",
    "Grupa",
    "Группа",
];

pub const STATUS: &[&str] = &[
    "Status",
    "Statut",
    "Estado",
    "Estat",
    "Stato",
    "Stav",
    "Tila",
    "Durum",
    "Állapot",
    "Статус",
    "Κατάσταση",
    "状态",
    "ステータス",
    "상태",
];

pub const MAXIMUM: &[&str] = &["Maximum grade"];

pub const SCALE: &[&str] = &["Scale", "Skala", "Bewertungsskala", "Barème", "Escala", "Scala", "Schaal", "Шкала"];

pub const FEEDBACK: &[&str] = &["Feedback comments"];

pub const GRADE_MODIFIED: &[&str] = &["Last modified (grade)"];

pub const CAN_BE_CHANGED: &[&str] = &["Grade can be changed"];

/// What that column says of a locked grade.
pub const NO: &[&str] = &[
    "No",
    "Non",
    "Nein",
    "Não",
    "Nee",
    "Nej",
    "Nei",
    "Ei",
    "Nie",
    "Ne",
    "Nem",
    "Nu",
    "Ez",
    "Hayır",
    "Tidak",
    "Không",
    "Нет",
    "Ні",
    "Не",
    "Όχι",
    "לא",
    "لا",
    "否",
    "いいえ",
    "아니오",
];

/// Columns that an upload ignores.
pub const READ_ONLY: &[&str] = &[
    "Section",
    "Root Account",
    "Current Score",
    "Current Points",
    "Current Grade",
    "Final Score",
    "Final Points",
    "Final Grade",
    "Last modified (grade)",
    "Last modified (submission)",
];
