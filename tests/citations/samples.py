"""The same two invented papers in every format."""

import gzip
import io
import tempfile
import zipfile
from pathlib import Path

import openpyxl

from citations.readers import read
from citations.record import Record

TITLES = ["Honey for night cough in children: a randomised trial", "Saline rinses after sinus surgery"]
ABSTRACTS = ["Cough keeps families awake. Honey eased it in Zürich.", "Rinsing twice a day sped healing."]

RIS = """\
TY  - JOUR
TI  - Honey for night cough in children: a randomised trial
AU  - Müller, Anna
AU  - Okafor, Ben
PY  - 2019
T2  - Journal of Small Trials
VL  - 12
IS  - 3
SP  - 101
EP  - 109
DO  - https://doi.org/10.5555/JST.2019.101
AB  - Cough keeps families awake.
      Honey eased it in Zürich.
KW  - honey
KW  - cough
ER  -

TY  - JOUR
TI  - Saline rinses after sinus surgery
AU  - Tanaka, Chie
PY  - 2021
AB  - Rinsing twice a day sped healing.
ER  -
"""
MEDLINE = """\
PMID- 90000001
OWN - NLM
VI  - 12
IP  - 3
DP  - 2019 Mar
TI  - Honey for night cough in children: a randomised
      trial
PG  - 101-109
LID - S0000-0000(19)00001-1 [pii]
LID - 10.5555/JST.2019.101 [doi]
AB  - Cough keeps families awake. Honey eased it in
      Zürich.
FAU - Müller, Anna
AU  - Müller A
FAU - Okafor, Ben
AU  - Okafor B
JT  - Journal of Small Trials
MH  - honey
OT  - cough

PMID- 90000002
DP  - 2021
TI  - Saline rinses after sinus surgery
AB  - Rinsing twice a day sped healing.
FAU - Tanaka, Chie
"""
PUBMED_XML = """\
<?xml version="1.0" ?>
<!DOCTYPE PubmedArticleSet PUBLIC "-//NLM//DTD PubMedArticle//EN" "pubmed.dtd">
<PubmedArticleSet>
<PubmedArticle><MedlineCitation><PMID Version="1">90000001</PMID><Article>
<Journal><JournalIssue><Volume>12</Volume><Issue>3</Issue>
<PubDate><MedlineDate>2019 Mar-Apr</MedlineDate></PubDate></JournalIssue>
<Title>Journal of Small Trials</Title></Journal>
<ArticleTitle>Honey for <i>night</i> cough in children: a randomised trial</ArticleTitle>
<Pagination><MedlinePgn>101-109</MedlinePgn></Pagination>
<Abstract><AbstractText>Cough keeps families awake.</AbstractText>
<AbstractText>Honey eased it in Z&#xfc;rich.</AbstractText></Abstract>
<AuthorList><Author><LastName>Müller</LastName><ForeName>Anna</ForeName></Author>
<Author><LastName>Okafor</LastName><ForeName>Ben</ForeName></Author></AuthorList></Article>
<KeywordList><Keyword>honey</Keyword><Keyword>cough</Keyword></KeywordList></MedlineCitation>
<PubmedData><ArticleIdList><ArticleId IdType="doi">10.5555/JST.2019.101</ArticleId></ArticleIdList>
</PubmedData></PubmedArticle>
<PubmedArticle><MedlineCitation><PMID>90000002</PMID><Article>
<ArticleTitle>Saline rinses after sinus surgery</ArticleTitle>
<Abstract><AbstractText>Rinsing twice a day sped healing.</AbstractText></Abstract></Article>
</MedlineCitation><PubmedData><ReferenceList><Reference><ArticleIdList>
<ArticleId IdType="doi">10.5555/another.paper</ArticleId></ArticleIdList></Reference></ReferenceList>
</PubmedData></PubmedArticle>
</PubmedArticleSet>
"""
WEB_OF_SCIENCE = """\
FN Clarivate Analytics Web of Science
VR 1.0
PT J
AU Muller, A
   Okafor, B
AF Müller, Anna
   Okafor, Ben
TI Honey for night cough in children:
   a randomised trial
SO Journal of Small Trials
DE honey; cough
AB Cough keeps families awake. Honey eased it in Zürich.
PY 2019
VL 12
IS 3
BP 101
EP 109
DI 10.5555/JST.2019.101
ER

PT J
TI Saline rinses after sinus surgery
AB Rinsing twice a day sped healing.
ER

EF
"""
ENDNOTE_TEXT = """\
%0 Journal Article
%T Honey for night cough in children: a randomised trial
%A Müller, Anna
%A Okafor, Ben
%D 2019
%J Journal of Small Trials
%V 12
%N 3
%P 101-109
%R 10.5555/JST.2019.101
%K honey
cough
%X Cough keeps families awake.
Honey eased it in Zürich.

%0 Journal Article
%T Saline rinses after sinus surgery
%X Rinsing twice a day sped healing.
"""
ENDNOTE_XML = """\
<?xml version="1.0" encoding="UTF-8"?><xml><records>
<record><ref-type name="Journal Article">17</ref-type><contributors><authors>
<author><style face="normal">Müller, Anna</style></author><author>Okafor, Ben</author></authors>
</contributors><titles><title><style>Honey for </style><style face="italic">night</style><style> cough in \
children: a randomised trial</style></title><secondary-title>Journal of Small Trials</secondary-title>
</titles><pages>101-109</pages><volume>12</volume><number>3</number><keywords><keyword>honey</keyword>
<keyword>cough</keyword></keywords><dates><year>2019</year></dates>
<abstract>Cough keeps families awake.&#xD;Honey eased it in Zürich.</abstract>
<electronic-resource-num>10.5555/JST.2019.101</electronic-resource-num></record>
<record><titles><title>Saline rinses after sinus surgery</title></titles>
<abstract>Rinsing twice a day sped healing.</abstract></record>
</records></xml>
"""
BIBTEX = r"""@string{jst = "Journal of Small Trials"}
@ARTICLE{Müller 2019 101,
  title = {{Honey} for night cough in children: a randomised trial},
  author = {M{\"u}ller, Anna and Okafor, Ben},
  year = 2019, journal = jst, volume = "12", number = {3}, pages = {101--109},
  doi = {10.5555/JST.2019.101},
  abstract = {Cough keeps families awake.
    Honey eased it in Z\"{u}rich.},
  keywords = {honey, cough}
}

@article{tanaka,
  title = {Saline rinses after sinus surgery},
  abstract = {Rinsing twice a day sped healing.},
}
"""
ROWS = [
    ["Title", "Abstract", "Authors", "Year", "Journal", "Volume", "Issue", "Pages", "DOI", "Keywords"],
    [
        *(TITLES[0], ABSTRACTS[0], "Müller, Anna; Okafor, Ben", 2019, "Journal of Small Trials"),
        *(12, 3, "101-109", "10.5555/JST.2019.101", "honey; cough"),
    ],
    [TITLES[1], ABSTRACTS[1], "Tanaka, Chie", 2021, "", "", "", "", "", ""],
]
CSV = "".join(",".join(f'"{cell}"' for cell in row) + "\n" for row in ROWS)
TSV = "".join("\t".join(map(str, row)) + "\n" for row in ROWS)
TEXTS = {
    "ris": RIS,
    "medline": MEDLINE,
    "pubmed xml": PUBMED_XML,
    "web of science": WEB_OF_SCIENCE,
    "endnote text": ENDNOTE_TEXT,
    "endnote xml": ENDNOTE_XML,
    "bibtex": BIBTEX,
    "csv": CSV,
    "tsv": TSV,
}


def workbook(**sheets):
    book = openpyxl.Workbook(write_only=True)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return zipped(unzipped(file.getvalue()) | {"docProps/core.xml": "<coreProperties/>"})  # without the time


def zipped(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return file.getvalue()


def unzipped(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def gzipped(content):
    return gzip.compress(content.encode() if isinstance(content, str) else content, 1, mtime=0)


def entries(content, **options):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "export.txt"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read(path, **options))


def titles(content, **options):
    """Each entry's title, or where it was skipped."""
    return [e.title if isinstance(e, Record) else f"skipped {e.place}" for e in entries(content, **options)]
