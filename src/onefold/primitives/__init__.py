"""Operations on numpy and Arrow arrays and on SQL text, which know nothing of entities."""
