"""``ladon doctor``: can this installation referee, and is the camera well placed?"""
