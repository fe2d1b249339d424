import type { ByteSource } from '../io/byte-source';
import type { Folder, ListedFolder } from '../io/folder';
import type { Model } from '../model/model';

/** A file that may be a model, and its surroundings. */
export interface ModelInput {
  /** The name of the file or, for a package, of its folder. */
  readonly name: string;
  readonly file: ByteSource;
  /** Where its side files are: its package, or else the folder that holds it. */
  readonly folder: Folder;
  /** The archive's entries, if the file's format `matchesArchive`. */
  readonly archive?: ListedFolder;
  /** The file's path in its package. */
  readonly pathInPackage?: string;
  /** The folders that hold a package, innermost first. */
  readonly surroundings?: readonly Folder[];
  /** Those folders hold no other model, so all that is in them belongs to this one. */
  readonly isAlone?: boolean;
  readonly onProgress?: (fraction: number) => void;
}

/** How a format keeps one model as a folder of files. */
export interface Packaging {
  /** The extensions of the folder's name, without the dot. */
  readonly extensions: readonly string[];
  /** The files, at its top, that a package may be known by. */
  readonly markers: readonly string[];
  /** The path of the file to read; undefined if this is no package. Throws for a broken one. */
  modelFileIn(folder: Folder): string | undefined;
}

/** A file that is no model, and so may hold the weights of one. */
export interface WeightsFile {
  readonly name: string;
  readonly folderName: string;
  readonly file: ByteSource;
}

/** Where a file stands among the numbered dumps of one run of a compiler. */
export interface PlaceInSeries {
  /** A name that all the files of one series share. */
  readonly series: string;
  readonly position: number;
}

/** Recognises a format's files, without its reader. */
export interface Recogniser {
  /** The name that people know it by. */
  readonly label: string;
  /** The extensions, without the dot. Content decides the format; these only order the guesses. */
  readonly extensions: readonly string[];
  /** Extensions that the Open dialog offers too, although they do not prove a model. */
  readonly furtherExtensions?: readonly string[];
  /**
   * Extensions that other programs' data has too. The Open dialog offers them, and in a folder or an
   * archive such a file counts only if nothing else there is a model.
   */
  readonly sharedExtensions?: readonly string[];
  /** Whether a name counts like one with a shared extension, as `pytorch_model.bin` does. */
  isNamedAsWeights?(fileName: string): boolean;
  /** Whether a name is that of state which is saved beside a model, and is never taken for it. */
  isSideFile?(fileName: string): boolean;
  readonly packaging?: Packaging;
  /**
   * Whether a file in a folder or an archive is worth a look although none of `extensions` ends its
   * name. It counts as a model only if it `matches`.
   */
  mayBeNamed?(fileName: string): boolean;
  /** Where the model of a weights file may lie, as paths from its folder, the likeliest first. */
  modelsOfWeights?(weights: WeightsFile): readonly string[];
  /**
   * All the files of the model that a matching file may be a shard of, as paths from its folder.
   * The model is read by the first of them that matches too.
   */
  readonly partsOf?: (input: ModelInput) => readonly string[];
  /** A file's place in a series, by its name alone; undefined if it is of none. */
  placeInSeries?(fileName: string): PlaceInSeries | undefined;
  /** Cheap: it looks at little of the file, and loads no decoder. */
  matches(input: ModelInput): boolean;
  /** Recognises a format whose files are zip or tar archives, before any is searched. */
  matchesArchive?(archive: ListedFolder): boolean;
}

export interface Format extends Recogniser {
  /** Throws an `InputError` that names the cause. */
  read(input: ModelInput): Promise<Model>;
}
