from collections.abc import Iterator
from typing import TextIO
from xml.etree.ElementTree import Element

from citations.readers.entry import Entry, Tags
from citations.readers.xml_records import read_xml, text_of, texts

_RIS_PATHS = {
    "TI": ".//ArticleTitle .//VernacularTitle .//BookTitle",
    "PY": ".//PubDate/Year .//PubDate/MedlineDate .//ArticleDate/Year",
    "JF": ".//Journal/Title .//BookTitle",
    "J2": ".//Journal/ISOAbbreviation",
    "VL": ".//JournalIssue/Volume",
    "IS": ".//JournalIssue/Issue",
    "SP": ".//Pagination/MedlinePgn .//Pagination/StartPage",
    # Not any depth: the reference list holds other papers' DOIs.
    "DO": "*/ArticleIdList/ArticleId[@IdType='doi'] */Article/ELocationID[@EIdType='doi']",
    "PMID": "*/PMID",
    "SN": ".//Journal/ISSN",
    "LA": ".//Language",
    "M3": ".//PublicationType",
}


def read_pubmed_xml(text: TextIO) -> Iterator[Entry]:
    return read_xml(text, "Pubmed(?:Book)?Article", _tags)


def _tags(article: Element) -> Tags:
    tags = {tag: texts(article, paths) for tag, paths in _RIS_PATHS.items()}
    sections = article.findall(".//Abstract/AbstractText") or article.findall(".//OtherAbstract/AbstractText")
    tags["AB"] = [" ".join(map(_section, sections))]
    lists = [names for names in article.iter("AuthorList") if names.get("Type") != "editors"]
    tags["AU"] = [_name(author) for names in lists for author in names]
    tags["KW"] = texts(article, ".//MeshHeading/DescriptorName") + texts(article, ".//Keyword")
    is_chapter = article.find(".//ArticleTitle") is not None
    tags["TY"] = ["JOUR" if article.tag == "PubmedArticle" else "CHAP" if is_chapter else "BOOK"]
    return tags


def _section(section: Element) -> str:
    label = section.get("Label")
    return f"{label}: {text_of(section)}" if label and label != "UNLABELLED" else text_of(section)


def _name(author: Element) -> str:
    return ", ".join(texts(author, "LastName CollectiveName") + texts(author, "ForeName Initials"))
