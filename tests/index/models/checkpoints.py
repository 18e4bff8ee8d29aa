"""Tiny random checkpoints, saved by the libraries that publishers use.

Those are imported late: they take seconds, and every pytest worker imports every test file.
"""

import json
import string
from pathlib import Path

from tokenizers import Tokenizer, models, pre_tokenizers, processors

WIDTH = 64
POSITIONS = 48
_MARKS = {"cls_token": "<s>", "pad_token": "<pad>", "sep_token": "</s>", "unk_token": "<unk>"}


def save_encoder(folder: Path, family: str = "bert", labels: int = 0) -> Path:
    """With labels, it is a cross-encoder."""
    import torch
    import transformers

    tokenizer = _tokenizer(segments=family == "bert")
    config = transformers.AutoConfig.for_model(
        family,
        vocab_size=len(tokenizer),
        hidden_size=WIDTH,
        intermediate_size=2 * WIDTH,
        num_hidden_layers=2,
        num_attention_heads=4,
        max_position_embeddings=POSITIONS,
        type_vocab_size=2 if family == "bert" else 1,
        pad_token_id=1,
        num_labels=labels or 1,
    )
    torch.manual_seed(0)
    kind = transformers.AutoModelForSequenceClassification if labels else transformers.AutoModel
    model = kind.from_config(config)
    with torch.no_grad():
        # As they start, biases are zero and weights so small that every text gives the same output.
        for parameter in model.parameters():
            parameter.add_(0.12 * torch.randn_like(parameter))
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


def save_embedder(folder: Path, family: str = "bert", pooling: str = "mean", **prompts: str) -> Path:
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer.modules import Pooling, Transformer

    encoder = Transformer(str(save_encoder(folder.with_suffix(".plain"), family)), max_seq_length=40)
    model = SentenceTransformer(modules=[encoder, Pooling(WIDTH, pooling)], prompts=prompts, device="cpu")
    model.save(str(folder), create_model_card=False)
    return folder


def edit_json(file: Path, **changes: object) -> None:
    file.write_text(json.dumps(json.loads(file.read_text()) | changes))


def _tokenizer(segments: bool):
    import transformers

    letters = string.ascii_letters + string.digits + string.punctuation
    pieces = [*_MARKS.values(), *letters, *(f"##{letter}" for letter in letters)]
    tokenizer = Tokenizer(
        models.WordPiece({piece: token_id for token_id, piece in enumerate(pieces)}, unk_token="<unk>")
    )
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.TemplateProcessing(
        single="<s> $A </s>",
        pair="<s> $A </s> $B:1 </s>:1" if segments else "<s> $A </s> </s> $B </s>",
        special_tokens=[("<s>", 0), ("</s>", 2)],
    )
    inputs = ["input_ids", "attention_mask", *(["token_type_ids"] if segments else [])]
    return transformers.PreTrainedTokenizerFast(
        tokenizer_object=tokenizer, model_input_names=inputs, **_MARKS
    )
