"""Facets that many reviews need. They are starting points, for an owner to edit."""

from models_ml.facets.facet import Facet

# One country between semicolons, with its demonyms and other names.
COUNTRIES = """
Afghan*; Albania*; Algeria*; Angola*; Argentin*; Armenia*; Azerbaijan*, Azeri; Bangladesh*; Belarus*;
Belize*; Benin, Beninese; Bhutan*; Bolivia*; Bosnia*, Herzegovin*; Botswana*, Batswana; Brazil*, Brasil;
Burkina*; Burundi*; Cabo Verde*, Cape Verde*; Cambodia*, Khmer; Cameroon*; Central African Republic;
Chad, Chadian*; China, Chinese; Colombia*; Comoros, Comorian*; Congo, Congolese;
Democratic Republic of the Congo, Zaire; Côte d'Ivoire, Ivory Coast, Ivorian*; Cuba, Cuban*; Djibouti*;
Dominica; Dominican*; Ecuador*; Egypt*; El Salvador, Salvador?an*; Equatorial Guinea*, Equatoguinean*;
Eritrea*; Eswatini, Swazi*; Ethiopia*; Fiji*; Gabon*; Gambia, Gambian*; Republic of Georgia, Georgian*;
Ghana*; Grenada, Grenadian*; Guatemala*; Guinean*, Republic of Guinea, Conakry; Guinea-Bissau; Haiti*;
Hondura*; India, Indian; Indonesia*; Iran, Iranian*; Iraq*; Jamaica*; Jordan, Jordanian*; Kazakh*; Kenya*;
Kiribati; North Korea*, Democratic People's Republic of Korea; Kosov*; Kyrgyz*; Lao, Laos, Laotian*;
Lebanon, Lebanese; Lesotho, Basotho; Liberia*; Libya*; Madagascar, Malagasy; Malawi*; Malaysia*; Maldiv*;
Mali, Malian*; Marshall Islands, Marshallese; Mauritania*; Mauritius, Mauritian*; Mexico, Mexican*;
Micronesia*; Moldova*; Mongolia*; Montenegr*; Morocc*; Mozambi*; Myanmar, Burma, Burmese; Namibia*; Nepal*;
Nicaragua*; Niger, Nigerien*; Nigeria*; Macedonia*; Pakistan*; Papua*; Paraguay*; Peru, Peruvian*;
Philippine*, Filipin*; Rwand*; Samoa*; São Tomé*; Senegal*; Serbia*; Sierra Leone*; Solomon Island*; Somali*;
South Africa*; South Sudan*; Sri Lanka*; Saint Lucia*, St Lucia*; Grenadines, Vincentian*; Sudan, Sudanese;
Surinam*; Syria, Syrian*; Tajik*; Tanzania*; Thai, Thailand; Timor*; Togo, Togolese; Tonga, Tongan*;
Tunisia*; Türkiye, Turkey, Turkish; Turkmen*; Tuvalu*; Uganda*; Ukrain*; Uzbek*; Vanuatu; Venezuela*;
Vietnam*, Viet Nam; West Bank, Gaza, Palestin*; Yemen*; Zambia*; Zimbabwe*
"""
SETTINGS = """
LMIC?, low and middle income, low or middle income, low income countr*, middle income countr*,
low income setting*, developing countr*, developing nation?, developing world, less developed countr*,
least developed countr*, underdeveloped countr*, third world, global south, low resource, resource limited,
resource poor, resource constrained, Africa, sub-Saharan, South Asia, Southeast Asia, Central Asia,
Latin America
"""
HEALTH_WORKERS = """
health worker*, healthcare worker*, health care worker*, health professional*, healthcare professional*,
health care professional*, health provider*, healthcare provider*, care provider*, health personnel,
health staff, health workforce, medical staff, nursing staff, hospital staff, doctor, doctors, physician*,
clinician*, general practitioner*, surgeon*, p?ediatrician*, obstetrician*, gyn?ecologist*, psychiatrist*,
an?esthetist*, an?esthesiologist*, medical officer*, clinical officer*, medical assistant*, nurse, nurses,
midwife*, midwives, birth attendant*, pharmacist*, drug seller*, drug vendor*, medicine vendor*, dispensers,
prescriber*, dentist*, paramedic*, physiotherapist*, therapist*, dieti?ian*, counsel?or*, vaccinator*,
laboratory technician*, health volunteer*, health visitor*, health extension worker*, traditional healer*,
CHW?, HCW?
"""
RANDOMISED_TRIALS = """
randomi?ed, randomi?ation, randomly assigned, randomly allocated, randomly divided, random allocation,
random assignment, RCT?, controlled trial*, controlled clinical trial*, placebo*, double blind*,
single blind*, triple blind*, double dummy, crossover trial*, cross over trial*, crossover stud*,
cross over stud*, parallel group*, stepped wedge, intention to treat, intent to treat
"""


def _facet(name: str, *lists: str) -> Facet:
    return Facet(name, tuple(term.strip() for terms in lists for term in terms.replace(";", ",").split(",")))


_NOTED = {
    _facet("Low- and middle-income countries", SETTINGS, COUNTRIES): (
        "Written in December 2026, after the World Bank's income groups of July 2025, with Ethiopia and "
        "Venezuela. The groups change each July, so check it against the years of your review. Georgia and "
        "Guinea alone are left out, since they mostly mean the US state and the guinea pig."
    ),
    _facet("Health workers", HEALTH_WORKERS): (
        "Written in December 2026. Add the local names of cadres in your setting."
    ),
    _facet("Randomised trials", RANDOMISED_TRIALS): (
        "Written in December 2026. It marks the wording of trials, and is not a validated search filter."
    ),
}
READY_FACETS = list(_NOTED)
READY_NOTES = {facet.name: note for facet, note in _NOTED.items()}
