"""From a Track to drawings. Nothing here sees a picture."""
