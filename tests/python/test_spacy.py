import shutil

import spacy

import tagline.spacy


def entities(doc):
    return [(entity.text, entity.label_) for entity in doc.ents]


def test_entities_join_those_already_there(small_model):
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "CITY", "pattern": "York"}])
    assert isinstance(nlp.add_pipe("tagline", config={"model": str(small_model)}), tagline.spacy.Component)
    assert [entities(doc) for doc in nlp.pipe(["Ada  Lovelace left Oslo.", "", "Li visited New York."])] == [
        [("Ada  Lovelace", "PER"), ("Oslo", "LOC")],
        [],
        [("Li", "PER"), ("York", "CITY")],
    ]


def test_plain_tags_go_to_the_tokens(plain_model):
    nlp = spacy.blank("en")
    component = nlp.add_pipe("tagline")
    assert not hasattr(component, "model"), "spaCy would take it for one of its own networks"
    component.tagger = plain_model
    doc = nlp("Li  left Oslo.")
    assert [token.tag_ for token in doc] == ["PROPN", "", "VERB", "PROPN", "PUNCT"]
    assert [token.pos_ for token in doc] == [token.tag_ for token in doc]


def test_a_saved_pipeline_carries_its_model(small_model, tmp_path):
    shutil.copy(small_model, tmp_path / "model")
    nlp = spacy.blank("en")
    nlp.add_pipe("tagline", config={"model": str(tmp_path / "model")})
    nlp.to_disk(tmp_path / "pipeline")
    (tmp_path / "model").unlink()
    assert entities(spacy.load(tmp_path / "pipeline")("Li left Oslo.")) == [("Li", "PER"), ("Oslo", "LOC")]
